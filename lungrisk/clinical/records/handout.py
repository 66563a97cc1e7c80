"""The patient's handout: one page in plain words. The survey's score is not on it."""

import datetime

from lungrisk.clinical.advice import Advice
from lungrisk.clinical.records.paper import Paper, one_page
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.referral import Action
from lungrisk.clinical.results.types import Topic
from lungrisk.patients.questions import SYMPTOM_FIELDS

_NEXT = {
    Action.REFER: "Your clinician advises an urgent appointment with a specialist, to check for cancer. "
    "A referral does not mean that you have it.",
    Action.OFFER_XRAY: "Your clinician advises a chest X-ray within two weeks.",
    Action.INVESTIGATE: "Losing weight or appetite has many causes, and cancer is one. Your clinician advises "
    "an examination and urgent tests to find the cause.",
    Action.CONSIDER_XRAY: "Your clinician will talk with you about a chest X-ray within two weeks.",
    Action.REVIEW: "Your symptoms need a second look. If they go on, you may need a scan or a specialist.",
    Action.NONE: "Your answers today do not call for an urgent test. That does not rule out cancer.",
}
_XRAY_MISSES = "Your X-ray was normal, but an X-ray can miss lung cancer."
_UNASKED = "Not every symptom was asked about. Tell your clinician now if you have any of those below."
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


def _next_steps(advice: Advice, normal_xray: bool) -> list[str]:
    actions = dict.fromkeys([advice.action, *(met.action for met in advice.criteria)])
    if Action.OFFER_XRAY in actions:
        actions.pop(Action.CONSIDER_XRAY, None)
    if advice.action == Action.REFER:
        actions.pop(Action.REVIEW, None)
    lines = [_NEXT[action] for action in actions]
    if set(advice.unasked) & set(SYMPTOM_FIELDS):
        lines.append(_UNASKED)
    return [*lines, _XRAY_MISSES] if normal_xray else lines


def _deadline(record: Record) -> str:
    day = record.review_by
    by = f"{day.day} {day:%B %Y}" if day else "______________________"
    if record.assessment.action in (Action.NONE, Action.REVIEW):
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
        part(
            paper, "What happens next", _next_steps(assessment.advice, assessment.answers["normal_xray"] == 1)
        )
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
