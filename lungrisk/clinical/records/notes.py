"""The plan as plain text: a short note for the record, and a paragraph for a referral letter."""

import datetime

from lungrisk.clinical.records import summary
from lungrisk.clinical.records.record import Record, left_out, written
from lungrisk.clinical.steps import NOW, OWN_RULE, Kind
from lungrisk.patients.values import listed
from lungrisk.prose import spoken, uncapitalised

#: The note names this many unanswered questions, and counts the rest.
_MOST_UNASKED = 3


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
        plan.nodule.sooner_scan if plan.nodule and plan.has(Kind.NODULE_FOLLOW_UP) else "",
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
            return f"For the chest team. {step.instruction} [{step.source}]."
    return ""


def letter(record: Record) -> str:
    """Return a paragraph for the referral letter, or "" if the plan has no referral."""
    plan, answers = record.assessment.plan, record.assessment.answers
    if not (referrals := [step for step in plan if step.referred_for]):
        return ""
    urgency = "urgently" if referrals[0].when == NOW else referrals[0].when
    purposes = spoken([step.referred_for for step in referrals])
    cited = "; ".join(step.source for step in referrals if step.source != OWN_RULE)
    others = [uncapitalised(step.instruction) for step in plan if step not in referrals]
    sentences = [
        *record.subject,
        f"Please see this patient {urgency}, for {purposes}{cited and f' ({cited})'}.",
        summary.history(answers),
        summary.denied(answers),
        summary.imaging(answers),
        *map(left_out, record.faults),
        _nodule_detail(record),
        f"Also planned: {'; '.join(others)}." if others else "",
    ]
    return " ".join(line if line.endswith(".") else f"{line}." for line in sentences if line) + "\n"
