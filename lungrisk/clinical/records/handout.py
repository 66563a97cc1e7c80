"""The patient's handout: one page in plain words. The survey's score is not on it."""

import datetime
from collections.abc import Mapping

from lungrisk.clinical.advice import Advice
from lungrisk.clinical.records.paper import Paper, one_page
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.referral import LUNG_REFERRAL, Action
from lungrisk.clinical.results.types import Topic
from lungrisk.patients.questions import SYMPTOM_FIELDS

_REFERRAL = (
    "Your clinician advises an urgent appointment with a specialist, to check for cancer of the {}. "
    "A referral does not mean that you have it."
)
_INVESTIGATE = (
    "Losing weight or appetite has many causes, and cancer is one. Your clinician advises an examination and "
    "urgent tests to find the cause."
)
_NODULE_PLAN = "It needs a plan. Ask your clinician what the next step is, and when."
_COME_BACK = (
    "•  you cough up blood",
    "•  a cough, breathlessness, chest pain or tiredness is new or worse",
    "•  you lose weight or your appetite without trying",
    "•  swallowing becomes difficult, or chest infections keep coming back",
)
_SAME_DAY = "Get help the same day if your breathing turns noisy or hard, or your face or neck swells."
_SMOKES = (
    "Stopping smoking lowers your chance of lung cancer at any age, and the gain grows every year. "
    "Ask for help: support and medicines make stopping more likely."
)
_SMOKED = "Staying off cigarettes keeps your chance of lung cancer lower than if you smoked."


def _next_steps(advice: Advice, answers: Mapping[str, float]) -> list[str]:
    """A line a step, the most urgent first."""
    actions = {met.action for met in advice.criteria}
    sites = {
        "lung" if met.advice == LUNG_REFERRAL else "gullet (the swallowing tube)": None
        for met in advice.criteria
        if met.action == Action.REFER
    }
    steps = []
    if answers["suspicious_xray"] == 1:
        steps.append("Your X-ray shows something that needs a closer look.")
    if sites:
        steps.append(_REFERRAL.format(" or ".join(sites)))
    if Action.OFFER_XRAY in actions:
        steps.append("Your clinician advises a chest X-ray within two weeks.")
    elif Action.CONSIDER_XRAY in actions:
        steps.append("Your clinician will talk with you about a chest X-ray within two weeks.")
    if Action.INVESTIGATE in actions and not sites:
        steps.append(_INVESTIGATE)
    if answers["haemoptysis"] == 1 and "lung" not in sites:
        steps.append("Coughing up blood always needs a cause found. Agree a review, even if it stops.")
    if answers["normal_xray"] == 1:
        steps.append("Your X-ray was normal, but an X-ray can miss lung cancer.")
        if advice.action == Action.REVIEW and actions:
            steps.append("Agree a review. If you are no better by then, you may need a scan or a specialist.")
    if nodule := advice.nodule:
        plan = nodule.step.plainly if nodule.step else _NODULE_PLAN
        if nodule.beside_is_urgent:
            plan = (
                "It may need a specialist or more tests soon. Agree the next step with your clinician today."
            )
        steps.append(f"Your CT scan shows a spot in the lung, called a nodule. {plan}")
    if set(advice.unasked) & set(SYMPTOM_FIELDS):
        steps.append(
            "Not every symptom was asked about. Tell your clinician now if you have any of those below."
        )
    if advice.unclear:
        steps.append("Some of your answers need checking with your clinician, and may change this plan.")
    elif advice.action == Action.NONE:
        steps.append(
            "The answers given so far do not call for an urgent test. That does not rule out cancer."
        )
    return steps


def _deadline(record: Record) -> str:
    day = record.review_by
    by = f"{day.day} {day:%B %Y}" if day else "______________________"
    if record.assessment.action in (Action.NONE, Action.REVIEW) and not record.assessment.nodule:
        return f"If any symptom is still there, come back by {by}."
    return f"If you have had no appointment or result, or are no better, come back by {by}."


def handout(record: Record) -> bytes:
    assessment = record.assessment
    topics = {
        topic: [line for result in assessment.results for line in result.handout.get(topic, [])]
        for topic in Topic
    }
    if assessment.answers["ever_smoked"] == 1:
        topics[Topic.SMOKING].insert(0, _SMOKED if assessment.answers["smoking"] == 0 else _SMOKES)

    def part(paper: Paper, heading: str, lines: list[str]) -> None:
        if lines:
            paper.heading(heading)
            paper.say(" ".join(lines))

    def fill(paper: Paper) -> None:
        for line in [*record.subject, "{0.day} {0:%B %Y}".format(datetime.date.today())]:
            paper.say(line)
        paper.heading("What happens next")
        for step in _next_steps(assessment.advice, assessment.answers):
            paper.say(step)
            paper.ln(paper.leading / 4)
        part(paper, Topic.FIGURE.value, topics[Topic.FIGURE])
        part(paper, Topic.SCREENING.value, topics[Topic.SCREENING])
        paper.heading("When to come back")
        for line in ["Do not wait if:", *_COME_BACK]:
            paper.say(line)
        paper.ln(paper.leading / 2)
        paper.say(_deadline(record), style="B")
        paper.say(_SAME_DAY)
        part(paper, Topic.SMOKING.value, topics[Topic.SMOKING])
        paper.ln(paper.leading)
        paper.say("Made with LungRisk, a research aid. Your clinician's own advice comes first.", 0.8)

    return one_page("Your lung health: after today’s visit", (13, 12, 11, 10), fill)
