"""The steps that a plan can hold: their order, their words, and which makes which pointless."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

#: The source of a step that no guideline gives.
OWN_RULE = "LungRisk’s own rule"
NOW = "now"


class Action(StrEnum):
    """A plan's strength in one word, from the weakest to the strongest."""

    NONE = "none"
    REVIEW = "review"
    CONSIDER_XRAY = "consider_xray"
    INVESTIGATE = "investigate"
    OFFER_XRAY = "offer_xray"
    REFER = "refer"

    @property
    def strength(self) -> int:
        return ACTIONS.index(self)


ACTIONS = tuple(Action)


class Kind(IntEnum):
    """Each kind of step, the most urgent first. A plan has at most one step of a kind."""

    SAME_DAY_CARE = auto()
    CHILD_LYMPHOMA = auto()
    LUNG_REFERRAL = auto()
    NODULE_REFERRAL = auto()
    OESOPHAGEAL_REFERRAL = auto()
    CHECK_ANSWERS = auto()
    #: A nodule whose step needs an answer. It may turn out to be urgent.
    NODULE_UNSETTLED = auto()
    OFFER_XRAY = auto()
    LYMPHOMA = auto()
    INVESTIGATE = auto()
    CONSIDER_XRAY = auto()
    HAEMOPTYSIS_REVIEW = auto()
    REVIEW_AFTER_XRAY = auto()
    NODULE_FOLLOW_UP = auto()
    NO_NODULE_FOLLOW_UP = auto()
    WATCH_AFTER_XRAY = auto()
    SCREENING = auto()
    NOTHING = auto()


XRAYS = (Kind.OFFER_XRAY, Kind.CONSIDER_XRAY)
_CHEST_REFERRALS = (Kind.LUNG_REFERRAL, Kind.NODULE_REFERRAL)
#: For a kind of step, the stronger kinds that make it pointless.
#: For example, a patient who is referred to the chest team needs no X-ray to decide on that referral.
REPLACED_BY: dict[Kind, tuple[Kind, ...]] = {
    Kind.NODULE_REFERRAL: (Kind.LUNG_REFERRAL,),
    Kind.OFFER_XRAY: _CHEST_REFERRALS,
    Kind.NODULE_UNSETTLED: (Kind.LUNG_REFERRAL,),
    Kind.INVESTIGATE: (Kind.LUNG_REFERRAL, Kind.OESOPHAGEAL_REFERRAL),
    Kind.CONSIDER_XRAY: (*_CHEST_REFERRALS, Kind.OFFER_XRAY),
    Kind.HAEMOPTYSIS_REVIEW: (Kind.SAME_DAY_CARE, *_CHEST_REFERRALS),
    Kind.REVIEW_AFTER_XRAY: _CHEST_REFERRALS,
    # No other referral goes to a team that will follow a lung nodule.
    Kind.NODULE_FOLLOW_UP: (Kind.LUNG_REFERRAL,),
    # "Nothing more is needed" must never stand beside something that is needed.
    Kind.NO_NODULE_FOLLOW_UP: tuple(kind for kind in Kind if kind < Kind.NO_NODULE_FOLLOW_UP),
    Kind.WATCH_AFTER_XRAY: (
        Kind.SAME_DAY_CARE,
        *_CHEST_REFERRALS,
        Kind.HAEMOPTYSIS_REVIEW,
        Kind.REVIEW_AFTER_XRAY,
    ),
}


class AtLeast(NamedTuple):
    """A condition: so many of these facts hold."""

    needed: int
    facts: tuple[str, ...]


#: One reason that is enough for a step by itself: conditions that all hold, on the answers that meet them.
Ground = tuple[AtLeast, ...]


@dataclass(frozen=True)
class Step:
    """One thing to do for a patient."""

    kind: Kind
    action: Action
    #: What to do, such as "Offer an urgent chest X-ray".
    what: str
    #: By when, such as "within two weeks". It is "" where nothing is due.
    when: str
    #: The answers that call for it.
    why: str
    #: On whose authority, such as "NICE NG12 1.1.2".
    source: str
    #: The step in plain words, for the patient's handout.
    for_the_patient: str
    #: What else the clinician should know about it.
    notes: tuple[str, ...] = ()
    grounds: tuple[Ground, ...] = ()
    #: If it sends the patient to a specialist, what the letter says that is for.
    referred_for: str = ""
    #: Whether the patient now waits for an appointment or a result.
    is_awaited: bool = False

    @property
    def deadline(self) -> str:
        """Return `when`, or "" if `what` says it already."""
        return "" if self.when in self.what else self.when

    @property
    def instruction(self) -> str:
        """Return what to do and by when."""
        return f"{self.what} ({self.deadline})" if self.deadline else self.what

    def __str__(self) -> str:
        return f"{self.instruction}. {self.why} ({self.source})."

    def unseen_by(self, inputs: frozenset[str]) -> tuple[str, ...]:
        """Return the answers behind this step that a model with these inputs cannot see.

        There are none if the model sees enough for the step. For example, a smoker with a cough and weight
        loss is offered an X-ray for the cough alone, so a model need not see the weight loss.
        """
        return _unseen(self.grounds, inputs)


@lru_cache(maxsize=8192)
def _unseen(grounds: tuple[Ground, ...], inputs: frozenset[str]) -> tuple[str, ...]:
    def is_seen(condition: AtLeast) -> bool:
        return sum(fact in inputs for fact in condition.facts) >= condition.needed

    if any(all(map(is_seen, ground)) for ground in grounds):
        return ()
    facts = (fact for ground in grounds for condition in ground for fact in condition.facts)
    return tuple(fact for fact in dict.fromkeys(facts) if fact not in inputs)


class Wording(NamedTuple):
    """The parts of a step that are the same for every patient."""

    action: Action
    what: str
    when: str
    for_the_patient: str
    notes: tuple[str, ...] = ()
    referred_for: str = ""
    is_awaited: bool = False


_TWO_WEEKS, _AGREED_DATE = "within two weeks", "by a date that you agree"
_REFERRAL = (
    "Your clinician advises an urgent appointment with a specialist, to check for cancer of the {}. "
    "A referral does not mean that you have it."
)
_GLANDS = "Swollen glands have many causes, and cancer is one. Your clinician will talk with you about seeing a specialist {}."
_MAYBE_LYMPHOMA = "lymphadenopathy that could be lymphoma"
_XRAY_MISSES = "A normal X-ray would not exclude cancer."
_SAFETY_NET = (
    "Safety net: tell the patient what is uncertain, which symptoms should bring them back, and by what date."
)
_AFTER_XRAY = (
    "An X-ray misses about one lung cancer in four. If symptoms persist, arrange a CT scan or refer.",
    _SAFETY_NET,
)
_AFTER_XRAY_PLAINLY = "Your X-ray was normal, but an X-ray can miss lung cancer."

#: A nodule's steps take their words from its guideline.
WORDINGS = {
    Kind.SAME_DAY_CARE: Wording(
        Action.REFER,
        "Arrange same-day care",
        "today",
        "You need hospital care today, because you cough up blood and have chest pain or are short of breath. "
        "Go to the emergency department (A&E) now, or call the emergency number.",
        referred_for="the haemoptysis",
    ),
    Kind.CHILD_LYMPHOMA: Wording(
        Action.REFER,
        "Consider a very urgent referral for lymphoma",
        "within 48 hours",
        _GLANDS.format("within two days"),
        referred_for=_MAYBE_LYMPHOMA,
        is_awaited=True,
    ),
    Kind.LUNG_REFERRAL: Wording(
        Action.REFER,
        "Refer on the suspected cancer pathway",
        NOW,
        _REFERRAL.format("lung"),
        referred_for="suspected lung cancer",
        is_awaited=True,
    ),
    Kind.OESOPHAGEAL_REFERRAL: Wording(
        Action.REFER,
        "Refer on the suspected oesophageal cancer pathway",
        NOW,
        _REFERRAL.format("gullet (the swallowing tube)"),
        referred_for="suspected oesophageal cancer",
        is_awaited=True,
    ),
    Kind.CHECK_ANSWERS: Wording(
        Action.NONE,
        "Check the answers",
        NOW,
        "Some of your answers need checking with your clinician, and may change this plan.",
    ),
    Kind.OFFER_XRAY: Wording(
        Action.OFFER_XRAY,
        "Offer an urgent chest X-ray",
        _TWO_WEEKS,
        "Your clinician advises a chest X-ray within two weeks.",
        (_XRAY_MISSES,),
        is_awaited=True,
    ),
    Kind.LYMPHOMA: Wording(
        Action.INVESTIGATE,
        "Consider a suspected cancer referral for lymphoma",
        _TWO_WEEKS,
        _GLANDS.format("soon"),
        ("For lymphoma, weigh any weight loss, breathlessness, fever, night sweats or itching.",),
        referred_for=_MAYBE_LYMPHOMA,
        is_awaited=True,
    ),
    Kind.INVESTIGATE: Wording(
        Action.INVESTIGATE,
        "Investigate urgently: look for signs of which cancer, and test or refer",
        _TWO_WEEKS,
        "Losing weight or appetite has many causes, and cancer is one. Your clinician advises an examination "
        "and urgent tests to find the cause.",
        is_awaited=True,
    ),
    Kind.CONSIDER_XRAY: Wording(
        Action.CONSIDER_XRAY,
        "Consider an urgent chest X-ray",
        _TWO_WEEKS,
        "Your clinician will talk with you about a chest X-ray within two weeks.",
        (_XRAY_MISSES,),
        is_awaited=True,
    ),
    Kind.HAEMOPTYSIS_REVIEW: Wording(
        Action.REVIEW,
        "Find the cause of the haemoptysis",
        "urgently",
        "Coughing up blood always needs a cause found. Agree an urgent review, even if it stops.",
        ("From age 40, haemoptysis is a suspected cancer referral.", _SAFETY_NET),
    ),
    Kind.REVIEW_AFTER_XRAY: Wording(
        Action.REVIEW,
        "Plan a review: a normal X-ray does not exclude cancer",
        _AGREED_DATE,
        f"{_AFTER_XRAY_PLAINLY} Agree a review. If you are no better by then, you may need a scan or a specialist.",
        _AFTER_XRAY,
    ),
    Kind.WATCH_AFTER_XRAY: Wording(
        Action.NONE,
        "Review any symptom that persists: a normal X-ray does not exclude cancer",
        _AGREED_DATE,
        f"{_AFTER_XRAY_PLAINLY} If a symptom does not go away, you may need a scan or a specialist.",
        _AFTER_XRAY,
    ),
    Kind.SCREENING: Wording(
        Action.NONE,
        "Offer screening",
        "yearly",
        "You can choose to have a yearly low-dose CT scan. It has benefits and harms.",
    ),
    Kind.NOTHING: Wording(
        Action.NONE,
        "No referral criterion is met on the answers given",
        "",
        "The answers given so far do not call for an urgent test. That does not rule out cancer.",
    ),
}


def worded_step(kind: Kind, why: str, source: str, grounds: tuple[Ground, ...] = ()) -> Step:
    """Return a step of this kind in its usual words."""
    return Step(kind=kind, why=why, source=source, grounds=grounds, **WORDINGS[kind]._asdict())
