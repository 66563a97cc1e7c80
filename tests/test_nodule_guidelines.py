"""The next step for a nodule. The cases agree with an independent implementation of each guideline."""

import itertools

import numpy as np
import pytest

from lungrisk import LungRiskError, assess
from lungrisk.clinical.nodules import guidelines
from lungrisk.clinical.nodules.guidance import FLEISCHNER, LUNG_RADS

_TYPES = {"S": "solid", "P": "part_solid", "G": "ground_glass"}


def nodule(kind, mm, change="first_scan", setting="screening", **others):
    given = {"age": 62, "sex": "M", "smoking": "yes", "nodule_count": 1, "nodule_setting": setting}
    return assess(
        given | {"nodule_type": _TYPES.get(kind), "nodule_mm": mm, "nodule_change": change} | others
    )


@pytest.mark.parametrize(
    ("kind", "change", "starts"),
    [
        ("S", "first_scan", {"3": 6, "4A": 8, "4B": 15}),
        ("S", "new", {"3": 4, "4A": 6, "4B": 8}),
        ("S", "growing", {"4A": 0, "4B": 8}),
        ("G", "first_scan", {"3": 30}),
        ("G", "new", {"3": 30}),
        ("G", "stable", {}),
    ],
)
def test_lung_rads_at_every_tenth_of_a_millimetre(kind, change, starts):
    for tenths in range(20, 321):
        expected = ["2", *(category for category, start in starts.items() if tenths >= 10 * start)][-1]
        assert nodule(kind, tenths / 10, change).nodule.lung_rads == expected, tenths


@pytest.mark.parametrize(
    ("mm", "solid", "change", "category"),
    [
        (5.9, 2, "first_scan", "2"),
        (6, 2, "first_scan", "3"),
        (10, 5.9, "first_scan", "3"),
        (10, 6, "first_scan", "4A"),
        (12, 7.9, "first_scan", "4A"),
        (12, 8, "first_scan", "4B"),
        (5, 2, "new", "3"),
        (6, 2, "new", "4A"),
        (5, 2, "growing", "4A"),
        (9, 3.9, "new", "4A"),
        (9, 4, "new", "4B"),
        (9, 4, "denser", "4B"),
    ],
)
def test_lung_rads_for_a_part_solid_nodule(mm, solid, change, category):
    assert nodule("P", mm, change, nodule_solid_mm=solid).nodule.lung_rads == category


@pytest.mark.parametrize(
    ("mm", "months", "category"),
    [(7, 5, "3"), (7, 6, "2"), (10, 2, "4A"), (10, 3, "3"), (10, 8, "3"), (10, 9, "2"), (16, 24, "4B")],
)
def test_a_stable_nodule_steps_down(mm, months, category):
    assert nodule("S", mm, "stable", nodule_stable_months=months).nodule.lung_rads == category


def test_the_size_is_the_mean_of_the_axes_and_a_half_rounds_up():
    assert nodule("S", 9, nodule_short_mm=6).nodule.lung_rads == "3"
    assert nodule("S", 6, nodule_short_mm=5.9).nodule.lung_rads == "3"
    assert "6–12" in nodule("S", 6, setting="incidental", nodule_short_mm=5).nodule.next_step
    assert "PET-CT" in nodule("S", 9, setting="incidental", nodule_short_mm=8).nodule.next_step


def test_pet_is_offered_for_a_solid_part_from_8_and_spiculation_is_pointed_out():
    assert "PET-CT" in nodule("S", 8).nodule.next_step
    assert "PET-CT" not in nodule("S", 7, "growing").nodule.next_step
    assert "4X" in nodule("S", 7, nodule_spiculated="yes").nodule.next_step
    assert "4X" not in nodule("S", 5, nodule_spiculated="yes").nodule.next_step


@pytest.mark.parametrize(
    ("kind", "count", "mm", "words"),
    [
        ("S", 1, 5.4, "No routine follow-up; if the risk is high, CT at 12 months is optional"),
        ("S", 3, 5, "No routine follow-up; if the risk is high"),
        ("S", 1, 5.5, "CT at 6–12 months, then at 18–24 months. With a low risk"),
        ("S", 1, 8.4, "CT at 6–12 months, then at 18–24"),
        ("S", 1, 8.5, "Consider CT at 3 months, PET-CT or biopsy"),
        ("S", 2, 7, "CT at 3–6 months, then at 18–24 months. With a low risk"),
        ("S", 2, 10, "CT at 3–6 months, then at 18–24"),
        ("G", 1, 5, "No routine follow-up."),
        ("G", 1, 6, "CT at 6–12 months, then every 2 years to year 5"),
        ("P", 1, 5, "No routine follow-up."),
        ("P", 1, 8, "CT at 3–6 months. If it is unchanged with a solid part under 6 mm, yearly for 5 years"),
        ("G", 2, 5, "CT at 3–6 months; if stable, consider CT at 2 and 4 years"),
        ("P", 2, 6, "CT at 3–6 months; then go by the most suspicious"),
    ],
)
def test_fleischner(kind, count, mm, words):
    found = nodule(kind, mm, setting="incidental", nodule_count=count).nodule
    assert f"{FLEISCHNER}: {words}" in found.next_step and found.lung_rads is None


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ({"age": 34}, "under 35"),
        ({"personal_cancer": "yes"}, "has had cancer"),
        ({"nodule_change": "new"}, "is new. LungRisk’s own rule: refer"),
        ({"nodule_change": "growing", "age": 30}, "is growing. LungRisk’s own rule: refer"),
        ({"nodule_change": "stable"}, "repeat scan"),
        ({"nodule_mm": 30.1}, "a mass. LungRisk’s own rule: refer"),
    ],
)
def test_fleischner_says_why_it_does_not_apply(answers, reason):
    step = nodule("S", 5, setting="incidental", **answers).nodule.next_step
    assert "does not apply" in step and reason in step


_NO_FACTOR = dict.fromkeys(
    ["nodule_spiculated", "nodule_upper_lobe", "emphysema", "family_lung_cancer"], "no"
)


@pytest.mark.parametrize(
    ("kind", "mm", "others", "words"),
    [
        ("S", 4.9, {}, ": Discharge"),
        ("S", 4.9, {"personal_cancer": "yes"}, "do not discharge"),
        ("S", 4, {"nodule_change": "new"}, "no schedule for a new nodule"),
        ("S", 6, {"nodule_change": "new"}, ": CT at 3 and 12"),
        ("S", 6, {"nodule_change": "growing"}, ": Work it up"),
        ("G", 6, {"nodule_change": "denser"}, ": Discuss resection"),
        ("S", 5, {}, ": CT at 12 months"),
        ("S", 5.9, {}, ": CT at 12 months"),
        ("S", 6, {}, ": CT at 3 and 12"),
        ("S", 7.9, dict.fromkeys(_NO_FACTOR, "yes"), ": CT at 3 and 12"),
        ("S", 8, dict.fromkeys(_NO_FACTOR, "yes"), ": PET-CT"),
        ("S", 8, _NO_FACTOR, ": CT at 3 and 12"),
        ("S", 8, {}, "needs the unanswered questions of Brock’s model"),
        ("S", 30, {"nodule_short_mm": 5}, ": PET-CT"),
        ("G", 5, {}, ": CT at 3 months"),
        ("P", 20, {}, ": CT at 3 months"),
    ],
)
def test_the_british_thoracic_societys_first_step(kind, mm, others, words):
    assert words in str(nodule(kind, mm, **others).advice.nodule.bts)


@pytest.mark.parametrize(
    ("answers", "needed"),
    [
        ({"nodule_mm": None}, "its size"),
        ({"nodule_type": None}, "its type"),
        ({"nodule_change": None}, "its change since the last scan"),
        ({"nodule_type": "part_solid"}, "the size of its solid part"),
        ({"nodule_change": "stable"}, "the months for which it has been stable"),
        ({"nodule_setting": "incidental", "nodule_count": None}, "the number of nodules"),
        ({"nodule_setting": None}, "how it was found"),
    ],
)
def test_a_rule_names_the_answer_that_it_needs(answers, needed):
    found = nodule("S", 9, **answers)
    assert found.advice.headline.startswith(f"Review the nodule: its next step needs {needed}")
    assert found.action == "review" and found.nodule.lung_rads is None


def test_a_step_that_is_given_holds_however_the_blanks_are_filled():
    options = {
        "nodule_type": list(_TYPES.values()),
        "nodule_change": ["first_scan", "stable", "new", "growing", "denser"],
        "nodule_count": [1, 4],
    }
    settled = 0
    for setting, mm, blank in itertools.product(["screening", "incidental"], [3, 5, 7, 9, 16, 35], options):
        if step := nodule("S", mm, setting=setting, **{blank: None}).plan.nodule.primary[0].recommendation:
            settled += 1
            for answer in options[blank]:
                assert (
                    nodule("S", mm, setting=setting, **{blank: answer})
                    .plan.nodule.primary[0]
                    .recommendation.text
                    == step.text
                )
    assert settled >= 10


def test_without_its_setting_both_guidelines_are_given():
    step = nodule("S", 7, setting=None).nodule.next_step
    assert (
        f"If found on screening, {LUNG_RADS}, category 3" in step
        and f"by chance, {FLEISCHNER}: CT at 6" in step
    )


def test_a_referral_replaces_the_nodules_step():
    found = nodule("S", 4, haemoptysis="yes")
    assert found.action == "refer"
    assert [step.what for step in (*found.plan, *found.plan.replaced)] == [
        "Refer on the suspected cancer pathway",
        "Nodule: screening CT in 12 months",
    ]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"nodule_mm": 1.2}, "centimetres"),
        ({"nodule_type": "part_solid", "nodule_solid_mm": 0.9}, "centimetres"),
        ({"nodule_short_mm": 12}, "more than nodule_mm"),
        ({"nodule_solid_mm": 12}, "more than nodule_mm"),
        ({"nodule_type": "ground_glass", "nodule_solid_mm": 3}, "does not fit"),
        ({"nodule_stable_months": 6}, "does not fit"),
        ({"nodule": "no"}, "one is described"),
        ({"nodule_count": 0}, "is 0"),
        ({"nodule_count": 1.5}, "whole number"),
        ({"nodule_type": "subsolid"}, "part-solid"),
    ],
)
def test_answers_that_cannot_be_right_are_refused(answers, message):
    with pytest.raises(LungRiskError, match=message):
        nodule("S", 9, **answers)


def test_no_rule_has_a_boundary_that_is_not_listed():
    rng, amounts = np.random.default_rng(0), ("longest", "mean", "whole_mean", "solid_part", "stable_months")
    for _ in range(3000):
        given = dict(zip(amounts, (rng.exponential(9, 5) + 1).round(1).tolist(), strict=True))
        snapped = {name: max(b for b in guidelines.BOUNDARIES if b <= value) for name, value in given.items()}
        kind = ["solid", "part-solid", "ground-glass"][rng.integers(3)]
        rest = {
            "kind": kind,
            "change": ["first scan", "stable", "new", "growing"][rng.integers(4)],
            "has_high_brock": True,
        }
        for rule in (guidelines.lung_rads, guidelines.fleischner, guidelines.british_thoracic_society):
            assert rule(guidelines.Nodule(**given, **rest)) == rule(guidelines.Nodule(**snapped, **rest))


def test_the_societys_step_is_in_the_headline_where_it_goes_further():
    found = nodule("G", 20, "growing")
    assert found.nodule.lung_rads == "2"
    assert "specialist" in found.advice.headline and "specialist" in found.nodule.next_step


def test_a_lasting_solid_part_is_referred():
    steps = [nodule("P", 20, "stable", "incidental", nodule_solid_mm=mm).nodule.next_step for mm in (5.9, 6)]
    assert ["highly suspicious" in step for step in steps] == [False, True]


def test_python_takes_a_size_as_a_report_writes_it():
    assert nodule("S", "0.9 x 0.6 cm").nodule.risk == nodule("S", 9, nodule_short_mm=6).nodule.risk
