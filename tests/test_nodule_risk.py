"""A nodule's figures, from the shipped stack and from Brock's model, through every interface."""

import io
import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from fhir.resources.R4B.riskassessment import RiskAssessment
from pypdf import PdfReader

from lungrisk import LungRiskError, assess
from lungrisk.clinical.records.fhir import risk_assessment
from lungrisk.clinical.records.handout import handout
from lungrisk.clinical.records.notes import notes
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.records.report import report
from lungrisk.clinical.worklist import assess_file, worklist_order
from lungrisk.patients.reading import read_patients
from lungrisk.scoring.bundle import load_bundle, nodule_bundle
from lungrisk.ui.examples import EXAMPLES

SCREENED, BY_CHANCE = EXAMPLES["Nodule on screening"], EXAMPLES["Nodule found by chance"]
OPTIONS = {
    "sex": ["M", "F"],
    "smoking": ["yes", "no"],
    "nodule_type": ["solid", "part_solid", "ground_glass"],
    "nodule_change": ["first_scan", "stable", "new", "growing", "denser"],
    "nodule_spiculated": ["yes", "no"],
    "nodule_upper_lobe": ["yes", "no"],
    "nodule_count": [1, 2, 3, 5, 8],
}


def random_nodules(count, blank=0.15):
    rng = np.random.default_rng(0)
    for _ in range(count):
        mm = round(float(np.exp(rng.uniform(1.1, 3.8))), 1)
        given = {name: options[rng.integers(len(options))] for name, options in OPTIONS.items()}
        given["nodule_short_mm"] = round(mm * rng.uniform(0.5, 1), 1)
        yield {"age": int(rng.integers(40, 88)), "nodule_mm": mm} | {
            n: v for n, v in given.items() if rng.random() > blank
        }


def scored(rows):
    text = rows if isinstance(rows, str) else pd.DataFrame(rows).to_csv(index=False)
    return assess_file(read_patients(text.encode()), load_bundle())


def risk(answers, **changes):
    return assess(answers | changes).nodule.risk


# The figures of an independent implementation of McWilliams and colleagues' model.
@pytest.mark.parametrize(
    ("age", "sex", "family", "emphysema", "mm", "kind", "upper", "count", "spiculated", "expected"),
    [
        (62, "M", 0, 0, 4, "solid", 0, 1, 0, 0.00143953),
        (70, "F", 1, 1, 10, "part-solid", 1, 2, 1, 0.43422468),
        (55, "F", 0, 0, 8, "solid", 1, 1, 0, 0.04789359),
        (74, "M", 1, 1, 22, "solid", 1, 3, 1, 0.63279567),
        (66, "F", 0, 1, 15, "ground-glass", 0, 6, 0, 0.12428149),
        (50, "M", 0, 0, 30, "solid", 0, 1, 0, 0.18533725),
        (68, "M", 0, 1, 12, "solid", 1, 1, 0, 0.13973292),
    ],
)
def test_brock(age, sex, family, emphysema, mm, kind, upper, count, spiculated, expected):
    given = {"age": age, "sex": sex, "family_lung_cancer": family, "emphysema": emphysema, "nodule_mm": mm}
    given |= {
        "nodule_type": kind,
        "nodule_upper_lobe": upper,
        "nodule_count": count,
        "nodule_spiculated": spiculated,
    }
    assert assess(given).nodule.brock == pytest.approx(expected, abs=1e-7)


def test_size_spiculation_and_growth_never_lower_the_risk():
    for answers in random_nodules(150):
        now, longer = risk(answers) - 1e-12, {"nodule_mm": answers["nodule_mm"] * 1.2}
        assert risk(answers, **longer) >= now
        if "nodule_short_mm" in answers:
            assert risk(answers, **longer, nodule_short_mm=answers["nodule_short_mm"] * 1.2) >= now
        assert risk(answers, nodule_spiculated="yes") >= risk(answers, nodule_spiculated="no")
        for change in ("growing", "new", "denser"):
            assert risk(answers, nodule_change=change) >= risk(answers, nodule_change="stable")


def test_the_range_is_that_of_every_way_to_give_the_unknown_answers():
    for answers in random_nodules(25, blank=0.25):
        found = assess(answers).nodule
        options = OPTIONS | {
            "nodule_short_mm": [answers["nodule_mm"] / 3, answers["nodule_mm"]],
            "nodule_count": range(1, 13),
        }
        blanks = {name: values for name, values in options.items() if name not in answers}
        rows = [
            answers | dict(zip(blanks, values, strict=True)) for values in itertools.product(*blanks.values())
        ]
        risks = scored(rows)["nodule_risk"]
        assert (found.risk_low, found.risk_high) == pytest.approx((min(risks), max(risks)), abs=1e-7)


def test_the_shapley_values_sum_to_the_log_odds_and_lime_sees_the_growth():
    found = assess(SCREENED).nodule
    assert nodule_bundle().model.base + sum(found.shap.values()) == pytest.approx(
        np.log(found.risk / (1 - found.risk))
    )
    assert (
        found.lime["nodule_change"]
        > 0
        > assess(SCREENED | {"nodule_change": "stable"}).nodule.lime["nodule_change"]
    )


def test_each_what_if_is_the_risk_of_that_nodule():
    bars = {bar.label: bar.text for bar in assess(SCREENED).nodule.explanation.what_if().bars}
    assert bars["If it were stable"] == f"{risk(SCREENED, nodule_change='stable'):.1%}"
    assert bars["If it were 15 mm"] == f"{risk(SCREENED, nodule_mm=15, nodule_short_mm=15 * 8 / 9):.1%}"


def test_a_nodule_replaces_the_chance_and_screening():
    found = assess(EXAMPLES["Well smoker"] | {"nodule": None, "nodule_mm": 8})
    assert (found.action, found.chance, found.screening.risk, found.screening.ten_year) == (
        "review",
        None,
        None,
        None,
    )
    assert [result.name for result in found.standing if result.figures] == ["nodule_stack", "brock"]
    assert assess(EXAMPLES["Well smoker"]).nodule is None


@pytest.mark.parametrize(
    ("answers", "leads"),
    [
        ({}, False),
        ({"age": 50}, False),
        ({"age": 80}, False),
        ({"age": 49}, True),
        ({"age": 81}, True),
        ({"nodule_setting": "incidental"}, True),
        ({"smoking": "no", "ever_smoked": "no", "cigarettes_per_day": None}, True),
    ],
)
def test_brock_leads_outside_the_trial(answers, leads):
    found = assess(SCREENED | {"years_smoked": None, "nodule_change": "first scan"} | answers)
    results = {result.name: result for result in found.results_in("Nodule") if not result.set_aside}
    assert list(results) == (["brock", "nodule_stack"] if leads else ["nodule_stack", "brock"])
    assert ("not built for this age" in " ".join(results["brock"].notes)) == (
        answers.get("age") in (49, 80, 81)
    )


def test_a_list_gives_what_assess_does():
    patients = [{"age": 60, "coughing": "yes"}, *random_nodules(60), SCREENED, BY_CHANCE]
    results = scored(patients)
    assert np.isnan(results["nodule_risk"].iloc[0]) and results["nodule_next_step"].iloc[0] == ""
    for answers, row in zip(patients[1:], results[1:].itertuples(), strict=True):
        found = assess(answers).nodule
        assert (row.nodule_risk, row.nodule_brock) == pytest.approx((found.risk, found.brock), abs=1e-7)
        assert (row.nodule_next_step, row.lung_rads or None, row.action) == (
            found.next_step,
            found.lung_rads,
            "refer" if row.nodule_urgent == "yes" else "review",
        )
    for _, rows in results.iloc[worklist_order(results)].groupby("action"):
        figures = [getattr(row, row.leading_figure, np.inf) for row in rows.itertuples()]
        assert figures == sorted(figures, reverse=True)


def test_a_list_is_read_as_radiologists_write():
    written = scored(
        "Age,Nodule size,Nodule type,Nodule status\n60,12 x 9 mm,Semi-solid,Enlarging\n60,1.2 cm,GGO,Baseline"
    )
    clean = scored(
        "age,nodule_mm,nodule_short_mm,nodule_type,nodule_change\n60,12,9,part_solid,growing\n60,12,,ground_glass,first_scan"
    )
    pd.testing.assert_frame_equal(written, clean)
    assert written["nodule_risk"].notna().all()


@pytest.mark.parametrize(
    ("columns", "cells", "action"),
    [
        ("nodule_mm,nodule_count,nodule_spiculated", "0,0,no", "none"),
        ("nodule,nodule_setting", "no,screening", "none"),
        ("cough,notes", "no,no nodules", "none"),
        ("nodule_mm,nodule_type,nodule_change", "0,none,baseline", "none"),
        ("nodule,nodule_mm", "no,approx 25mm", "check"),
        ("cough,Finding", "no,RUL lesion", "check"),
        ("nodule_size,unit", "2.5,cm", "check"),
        ("nodule", "yes", "review"),
        ("nodule_mm", "1.2", "check"),
        ("nodule_mm,nodule_type", "8,spiky", "check"),
        ("nodule_mm,nodule_change,nodule_count", "4,baseline,lots", "review"),
        ("nodule_mm,nodule_type", "45,spiky", "refer"),
        ("nodule,nodule_setting,nodule_type,nodule_change", "yes,screening,GGO,#N/A", "check"),
        ("nodule_mm", "large", "check"),
        ("cough,notes", "no,8 mm nodule in the RUL", "check"),
        ("cough,Nodule volume", "no,300", "check"),
    ],
)
def test_a_nodule_that_is_not_understood_gets_no_figure(columns, cells, action):
    row = scored(f"age,{columns}\n60,{cells}").iloc[0]
    assert row["action"] == action and np.isnan(row["nodule_risk"])
    assert np.isnan(row["chance_12m"]) == (action != "none")


def test_every_record_carries_the_step_and_the_figures():
    record = Record(found := assess(SCREENED))
    pdfs = [PdfReader(io.BytesIO(make(record))).pages for make in (report, handout)]
    assert list(map(len, pdfs)) == [1, 1]
    per_100 = round(100 * found.nodule.risk)
    for text in (notes(record), pdfs[0][0].extract_text()):
        assert "category 4B" in text and f"bout {per_100} in 100" in text
    plain = " ".join(pdfs[1][0].extract_text().split())
    assert "called a nodule" in plain and f"about {per_100} in 100" in plain
    resource = RiskAssessment.model_validate(risk_assessment(record))
    assert [p.probabilityDecimal for p in resource.prediction] == [per_100]
    assert "4B" in resource.mitigation


def test_the_stack_is_loaded_only_for_a_nodule_and_without_pandas():
    code = (
        "import sys, lungrisk; from lungrisk.scoring.bundle import nodule_bundle as b;"
        "lungrisk.assess({'age': 60}).results; print(b.cache_info().currsize);"
        "lungrisk.assess({'age': 60, 'nodule_mm': 8}).results; print(b.cache_info().currsize, 'pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["0", "1", "False"]


def test_plain_headers_beside_a_nodules_are_the_nodules():
    written = scored(
        "Age,Number,Nodule,Size (cm),Density,Lobe,Margin,Growth\n60,7,yes,2.5,solid,RUL,spiculated,increased"
    )
    given = {
        "nodule_type": "solid",
        "nodule_upper_lobe": 1,
        "nodule_spiculated": 1,
        "nodule_change": "growing",
    }
    assert written["nodule_risk"].item() == pytest.approx(risk({"age": 60, "nodule_mm": 25} | given))


@pytest.mark.parametrize(
    "column",
    [
        "nodule size\n60,0.8\n61,2.5\n62,3.4",
        "nodule size\n60,3.2\n61,2.4",
        "nodule size\n60,3.2",
        "nodule size,unit\n60,3.2,\n61,2.4,cm",
        "nodule_mm\n60,0.8\n61,2.5",
    ],
)
def test_a_column_that_looks_like_centimetres_is_asked_about(column):
    with pytest.raises(LungRiskError, match="look like centimetres"):
        scored(f"age,{column}")


@pytest.mark.parametrize("column", ["nodule_mm\n60,3", "Nodule size (mm)\n60,3", "nodule size\n60,3 mm"])
def test_a_small_size_that_says_millimetres_is_believed(column):
    assert scored(f"age,{column}")["nodule_risk"].item() == pytest.approx(risk({"age": 60, "nodule_mm": 3}))


def test_what_is_unread_or_unclear_about_a_nodule_is_not_lost():
    head = "age,nodule_mm,nodule_type,nodule_change,nodule_setting,nodule_solid_mm,Lung-RADS\n"
    rows = scored(head + "60,5,solid,baseline,screening,,4B\n60,12,GGO,baseline,screening,approx 9,")
    assert (
        "Lung-RADS is not read" in rows["problem"].iloc[0]
        and "needs its type" in rows["nodule_next_step"].iloc[1]
    )
