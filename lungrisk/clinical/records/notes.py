"""The plan as plain text: a short note for the record, and a paragraph for a referral letter."""

import datetime

from lungrisk.clinical.records import summary
from lungrisk.clinical.records.record import Record, left_out, written
from lungrisk.clinical.steps import OWN_RULE, REFERRALS, Action, Kind
from lungrisk.patients.values import listed
from lungrisk.prose import spoken, uncapitalised

#: The note names this many unanswered questions, and counts the rest.
_MOST_UNASKED = 3
_REFERRED_FOR = {
    Kind.SAME_DAY_CARE: "haemoptysis with chest pain or breathlessness",
    Kind.CHILD_LYMPHOMA: "lymphadenopathy that could be lymphoma",
    Kind.LUNG_REFERRAL: "suspected lung cancer",
    Kind.NODULE_REFERRAL: "a CT finding that could be lung cancer",
    Kind.OESOPHAGEAL_REFERRAL: "suspected oesophageal cancer",
    Kind.LYMPHOMA: "lymphadenopathy that could be lymphoma",
}


def notes(record: Record) -> str:
    """Return about fifty words: the positives, the relevant negatives, the plan and the review date."""
    plan, answers = record.assessment.plan, record.assessment.answers
    steps = [f"{step.instruction} [{step.source}]." for step in plan]
    lines = [
        f"Lung cancer assessment (LungRisk), {written(datetime.date.today())}.",
        *record.subject,
        summary.history(answers),
        summary.denied(answers),
        summary.imaging(answers),
        *map(left_out, record.faults),
        _unanswered(record),
        f"Plan: {' '.join(steps)}",
        _nodule_detail(record),
        f"{plan.figure.label}: {plan.figure.text}." if plan.figure else "",
        f"Review by {written(record.review_by)}." if record.review_by else "",
    ]
    return "\n".join(filter(None, lines)) + "\n"


def _unanswered(record: Record) -> str:
    unasked = record.assessment.plan.unasked
    more = len(unasked) - _MOST_UNASKED
    return (
        f"Unanswered: {listed(unasked[:_MOST_UNASKED])}{f' and {more} more' if more > 0 else ''}."
        if unasked
        else ""
    )


def _nodule_detail(record: Record) -> str:
    """Return a nodule's own follow-up where a referral has replaced it, so that it is not forgotten."""
    for step in record.assessment.plan.replaced:
        if step.kind in (Kind.NODULE_REFERRAL, Kind.NODULE_FOLLOW_UP):
            return f"Replaced by the referral: {uncapitalised(step.instruction)} [{step.source}]."
    return ""


def letter(record: Record) -> str:
    """Return a paragraph for the referral letter, or "" if the plan has no referral."""
    plan, answers = record.assessment.plan, record.assessment.answers
    if not (referrals := [step for step in plan if step.kind in REFERRALS]):
        return ""
    urgency = "today" if plan.same_day else "urgently" if plan.action == Action.REFER else "soon"
    grounds = [_REFERRED_FOR[step.kind] for step in referrals]
    cited = "; ".join(step.source for step in referrals if step.source != OWN_RULE)
    others = [uncapitalised(step.instruction) for step in plan if step not in referrals]
    sentences = [
        *record.subject,
        f"Please see this patient {urgency}, for {spoken(grounds)}{cited and f' ({cited})'}.",
        summary.history(answers),
        summary.denied(answers),
        summary.imaging(answers),
        *map(left_out, record.faults),
        _nodule_detail(record),
        f"Also planned: {'; '.join(others)}." if others else "",
    ]
    return " ".join(line if line.endswith(".") else f"{line}." for line in sentences if line) + "\n"
