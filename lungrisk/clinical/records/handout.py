"""The patient's handout: one page in plain words. The survey's score is not on it."""

import datetime

from lungrisk.clinical.plan import Plan
from lungrisk.clinical.records.paper import Paper, one_page
from lungrisk.clinical.records.record import Record, written
from lungrisk.clinical.results.types import Topic
from lungrisk.clinical.steps import Action, Kind
from lungrisk.patients.questions import SYMPTOM_FIELDS

_COME_BACK = (
    "•  you cough up blood",
    "•  a cough, breathlessness, chest pain or tiredness is new or worse",
    "•  you lose weight or your appetite without trying",
    "•  swallowing becomes difficult, or chest infections keep coming back",
)
_SAME_DAY = (
    "Get emergency help if you cough up more than a few streaks of blood, or any blood with chest pain or "
    "breathlessness. Get help the same day if your breathing turns noisy or hard, or your face or neck swells."
)
_SMOKES = (
    "Stopping smoking lowers your chance of lung cancer at any age, and the gain grows every year. "
    "Ask for help: support and medicines make stopping more likely."
)
_SMOKED = "Staying off cigarettes keeps your chance of lung cancer lower than if you smoked."


def _next_steps(plan: Plan) -> list[str]:
    """Return a line a step, the most urgent first."""
    lines = [step.for_the_patient for step in plan]
    if set(plan.unasked) & set(SYMPTOM_FIELDS):
        lines.append(
            "Not every symptom was asked about. Tell your clinician now if you have any of those below."
        )
    return lines


def _deadline(record: Record) -> str:
    """Return when to come back, or "" if there is no reason to."""
    plan, day = record.assessment.plan, record.review_by
    by = written(day) if day else "______________________"
    is_waiting = any(step.is_awaited for step in plan)
    if plan.same_day:
        return f"Once the hospital has seen you, come back by {by}."
    if plan.situation.denies_symptoms or plan.has(Kind.SCREENING):
        if is_waiting:
            return f"If you have had no appointment or result, come back by {by}."
        return f"Come back by {by}." if day else ""
    if is_waiting:
        return f"If you have had no appointment or result, or are no better, come back by {by}."
    if plan.has(Kind.HAEMOPTYSIS_REVIEW):
        return f"Come back by {by}."
    return f"If you have a symptom that does not go away, come back by {by}."


def handout(record: Record) -> bytes:
    """Return the PDF."""
    assessment = record.assessment
    topics = {
        topic: [line for result in assessment.standing for line in result.handout.get(topic, [])]
        for topic in Topic
    }
    if topics[Topic.FIGURE] and assessment.action != Action.NONE:
        topics[Topic.FIGURE].append("Whatever the figure, it is important to follow the plan above.")
    if assessment.answers["ever_smoked"] == 1:
        topics[Topic.SMOKING].insert(0, _SMOKED if assessment.answers["smoking"] == 0 else _SMOKES)

    def part(paper: Paper, heading: str, lines: list[str]) -> None:
        if lines:
            paper.heading(heading)
            paper.say(" ".join(lines))

    def fill(paper: Paper) -> None:
        for line in [*record.subject, written(datetime.date.today())]:
            paper.say(line)
        paper.heading("What happens next")
        for step in _next_steps(assessment.plan):
            paper.say(step)
            paper.ln(paper.leading / 4)
        part(paper, Topic.FIGURE.value, topics[Topic.FIGURE])
        part(paper, Topic.SCREENING.value, topics[Topic.SCREENING])
        paper.heading("When to come back")
        for line in ["Do not wait if:", *_COME_BACK]:
            paper.say(line)
        paper.ln(paper.leading / 2)
        if deadline := _deadline(record):
            paper.say(deadline, style="B")
        paper.say(_SAME_DAY)
        part(paper, Topic.SMOKING.value, topics[Topic.SMOKING])
        paper.ln(paper.leading)
        paper.say("Made with LungRisk, a research aid. Your clinician's own advice comes first.", 0.8)

    return one_page("Your lung health: after today’s visit", (13, 12, 11, 10), fill)
