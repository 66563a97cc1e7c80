"""What holds of every plan, over seeded random patients who mix symptoms, an X-ray, screening and a nodule."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

from lungrisk import assess
from lungrisk.clinical.assessment import Assessment
from lungrisk.clinical.records.fhir import risk_assessment
from lungrisk.clinical.records.handout import handout
from lungrisk.clinical.records.notes import notes
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.records.report import report
from lungrisk.clinical.referral import SIGNS
from lungrisk.clinical.worklist import assess_file
from lungrisk.patients.answers import Fault
from lungrisk.patients.questions import QUESTIONS, SYMPTOM_FIELDS
from lungrisk.patients.reading import read_patients, vocabulary_for
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui.patient import controls
from lungrisk.ui.results import card_html, plan_html
from tests.test_format2 import STORED
from tests.test_record import printed, squeezed

RED_FLAGS = (*SYMPTOM_FIELDS, *SIGNS, "asbestos", "personal_cancer")
NODULE_FLAGS = ("nodule_spiculated", "nodule_upper_lobe", "emphysema")


def random_patient(rng):
    def pick(*options):
        return options[rng.integers(len(options))]

    blank, yes = pick(0, 0, 0.3, 0.9), pick(0, 0.04, 0.2)
    answers = {"sex": pick("M", "F")} | {name: rng.random() < yes for name in RED_FLAGS}
    answers |= {name: rng.random() < 0.3 for name in ("copd", "family_lung_cancer", "wheezing")}
    answers |= {"education": pick(1, 3, 5), "bmi": pick(21, 27)}
    age = pick(15, 30, 45, 55, 62, 70, 78, 88)
    history = {"cigarettes_per_day": pick(5, 20, 40), "years_smoked": int(0.6 * (age - 10))}
    answers |= pick(
        {"ever_smoked": False},
        {"ever_smoked": False, "cigarettes_per_day": 0, "pack_years": 0},
        history | {"smoking": True},
        history | {"smoking": True, "years_quit": 0},
        history | {"smoking": False, "years_quit": pick(1, 4)},
    )
    answers |= pick({}, {}, {}, {"normal_xray": True}, {"suspicious_xray": rng.random() < 0.3})
    if rng.random() < 0.5:
        mm, kind = (
            round(float(np.exp(rng.uniform(1, 3.8))), 1),
            pick("solid", "solid", "part-solid", "ground-glass"),
        )
        change = pick("first scan", "first scan", "stable", "new", "growing", "denser")
        nodule = {
            "nodule_setting": pick("screening", "incidental"),
            "nodule_mm": mm,
            "nodule_short_mm": round(mm * rng.uniform(0.6, 1), 1),
            "nodule_type": kind,
            "nodule_solid_mm": max(round(mm * rng.uniform(0.1, 0.6), 1), 2) if kind == "part-solid" else None,
            "nodule_change": change,
            "nodule_stable_months": pick(1, 3, 12, 30) if change == "stable" else None,
            "nodule_count": pick(1, 3),
        } | {name: rng.random() < 0.3 for name in NODULE_FLAGS}
        nodule = {name: value for name, value in nodule.items() if rng.random() > blank / 3}
    else:
        nodule = {}
    kept = {name: value for name, value in answers.items() if rng.random() >= blank}
    return {"age": age} | kept | {name: value for name, value in nodule.items() if value is not None}


def random_patients(count, seed):
    rng = np.random.default_rng(seed)
    return [random_patient(rng) for _ in range(count)]


def worse(answers):
    """The same patient with one more red flag, a larger nodule, or growth."""
    yield from ({name: True} for name in RED_FLAGS)
    yield {"suspicious_xray": True, "normal_xray": False}
    if mm := answers.get("nodule_mm"):
        yield from ({name: True} for name in NODULE_FLAGS)
        for factor in (1.1, 1.5, 3):
            yield {
                name: factor * answers[name] for name in ("nodule_mm", "nodule_short_mm") if name in answers
            }
        if solid := answers.get("nodule_solid_mm"):
            yield {"nodule_solid_mm": max(solid, min(2 * solid, 0.95 * mm))}
        yield {"nodule_change": "growing", "nodule_stable_months": None}


def urgency(found):
    return found.action.strength, found.plan.same_day


def per_cent(figure):
    """The number in a figure's words."""
    count, out_of = re.search(r"(\d+) in (1,000|100)", figure.text).groups()
    return 100 * int(count) / int(out_of.replace(",", ""))


def test_no_added_red_flag_size_or_growth_weakens_the_plan_or_lowers_its_figure():
    compared = 0
    for answers in random_patients(150, seed=0):
        before = assess(answers)
        for change in worse(answers):
            after = assess(answers | change)
            assert urgency(after) >= urgency(before), (answers, change)
            # Growth is compared with a first scan or a stable one. A six-year risk gives way to another kind of figure.
            is_comparable = "nodule_change" not in change or answers.get("nodule_change") not in (
                "new",
                "denser",
            )
            if (
                before.plan.figure
                and after.plan.figure
                and "six_year" not in (before.leading.name, after.leading.name)
                and is_comparable
            ):
                compared += 1
                assert per_cent(after.plan.figure) >= per_cent(before.plan.figure), (answers, change)
    assert compared > 400


def test_at_least_never_stands_above_a_range_that_goes_lower():
    seen = 0
    for answers in random_patients(400, seed=1):
        for figure in (figure for result in assess(answers).results for figure in result.figures):
            if figure.text.startswith("at least") and figure.detail:
                seen += 1
                number, unit = re.match(r"range (?:just under )?(\d+)( in 1,000)?", figure.detail).groups()
                assert int(number) / (10 if unit else 1) >= per_cent(figure), figure
    assert seen > 10


#: Words that must never be in one plan, or one handout, together.
CONTRADICTIONS = [
    ("Refer on the suspected cancer pathway", "X-ray"),
    ("Refer on the suspected cancer pathway", "Nodule|Mass"),
    ("(Nodule|Mass): (refer|PET|diagnostic|work|discuss)", "X-ray"),
    ("no routine follow-up", "Refer|Offer|Consider a|Arrange|Investigate|Find the cause"),
    ("Offer screening", "Refer|X-ray|Nodule|Mass|Arrange|Investigate|Consider|Find the cause"),
    ("No referral criterion", "Refer |Offer|Nodule|Mass|Arrange|Investigate|Consider|Review"),
    ("Offer an urgent chest X-ray", "Consider an urgent chest X-ray|normal X-ray"),
    ("Arrange same-day care", "Find the cause"),
]


def test_no_two_steps_contradict_each_other():
    kinds = set()
    for answers in random_patients(1500, seed=2):
        plan = assess(answers).plan
        kinds |= {step.kind for step in plan}
        whats = [step.what for step in plan]
        for one, other in CONTRADICTIONS:
            for what in filter(lambda what, one=one: re.search(one, what), whats):
                assert not any(re.search(other, each) for each in whats if each != what), whats
        strengths = [step.action.strength for step in plan if "next step needs" not in step.what]
        assert strengths == sorted(strengths, reverse=True)
        assert all(step.what and step.why and step.source for step in plan)
        assert all(step.when for step in plan if step.action.strength > 1)
        for line in plan.nodule.lines if plan.nodule else ():
            if found := re.search(r"(Lung-RADS|Fleischner|British).* does not apply", line):
                assert found[1] not in plan.nodule.plan_step.source, answers
    assert len(kinds) >= 15


def listed(patients, bundle):
    text = pd.DataFrame(patients, dtype=object).to_csv(index=False).encode()
    file = read_patients(text, vocabulary=vocabulary_for(bundle.schema))
    return file, assess_file(file, bundle)


def frequencies(text):
    return set(re.findall(r"\d+in(?:1,000|100)|\d+\.\d\d%", squeezed(text)))


def test_every_output_gives_the_same_steps_and_the_same_rounded_figures():
    patients = random_patients(40, seed=3)
    for answers, row in zip(patients, listed(patients, load_bundle())[1].itertuples(), strict=True):
        record = Record(found := assess(answers))
        plan, fhir, for_the_patient = found.plan, risk_assessment(record), printed(handout(record))
        page = unescape(plan_html(plan) + "".join(map(card_html, found.standing)))
        for text in (
            page,
            notes(record),
            printed(report(record)),
            fhir["mitigation"],
            row.reason or plan.headline,
        ):
            places = [squeezed(text).find(squeezed(step.what)) for step in plan]
            assert min(places) >= 0 and places == sorted(places), (answers, text)
        assert all(squeezed(step.for_the_patient) in squeezed(for_the_patient) for step in plan)
        assert (row.action, row.same_day == "yes") == (found.action, plan.same_day)
        assert bool(row.leading_figure) == bool(plan.figure)

        shown = [figure for result in found.standing for figure in result.figures if figure.prediction]
        assert [each["qualitativeRisk"]["text"] for each in fhir.get("prediction", [])] == [
            f.text for f in shown
        ]
        allowed = frequencies(" ".join(figure.text for figure in shown))
        for text in (notes(record), for_the_patient):
            assert frequencies(text) <= allowed, answers
            assert not plan.figure or squeezed(plan.figure.text) in squeezed(text), answers


@pytest.mark.parametrize("model", ["survey", "site", "format 2"])
def test_the_form_the_list_and_assess_agree_for_any_patient(model, request):
    folder = {"survey": None, "format 2": STORED / "site"}.get(model)
    folder = request.getfixturevalue("site_stack").folder if model == "site" else folder
    bundle, patients = load_bundle(folder), random_patients(150, seed=4)
    file, rows = listed(patients, bundle)
    for position, (answers, row) in enumerate(zip(patients, rows.itertuples(), strict=True)):
        loaded = controls.loaded_from(file.patients.take(np.array([position])).first(), bundle.schema)
        patient, faults = controls.read(loaded.controls.get, bundle.schema, loaded)
        on_the_form, in_python = Assessment(patient, bundle), assess(answers, folder)
        assert not faults and on_the_form.answers == pytest.approx(in_python.answers, nan_ok=True)
        assert str(on_the_form.plan) == str(in_python.plan) == (row.reason or str(in_python.plan))
        assert ";".join(in_python.plan.unasked) == row.unasked
        for ours, column in ((in_python.score, row.score), (in_python.chance, row.chance_12m)):
            assert column == pytest.approx(np.nan if ours is None else ours, abs=1e-4, nan_ok=True)
        is_set_aside = any(result.set_aside for result in in_python.results if result.name == "score")
        assert ("score: Set aside" in row.caveat) == is_set_aside


def test_a_doubt_on_a_question_that_the_form_would_switch_off_stays_until_it_is_answered():
    nodule = {"age": 65, "nodule_mm": 14, "nodule_type": "ground-glass", "nodule_change": "first scan"}
    answers = assess(nodule | {"nodule_setting": "incidental"}).answers
    loaded = controls.loaded_from(answers, QUESTIONS, Fault(("nodule_solid_mm",), "9ish"))
    for typed, is_unclear in (({}, True), ({"nodule_solid_mm": "0"}, False), ({"nodule": "None"}, False)):
        patient, _ = controls.read((loaded.controls | typed).get, QUESTIONS, loaded)
        assert Assessment(patient, load_bundle()).plan.unclear == is_unclear


def test_a_never_smoker_who_is_typed_in_has_the_lists_risk():
    bundle = load_bundle(STORED / "site")
    typed = {"age": "70", "sex": "Male", "smoking": "Never", "cigarettes_per_day": "20"}
    patient, faults = controls.read(
        typed.get, bundle.schema, controls.Loaded(), bundle.model.never_smoker_zeros
    )
    expected = assess({"age": 70, "sex": "M", "ever_smoked": False, "cigarettes_per_day": 0}, STORED / "site")
    assert not faults and Assessment(patient, bundle).score == expected.score
