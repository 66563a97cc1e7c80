"""Reports, the story, and the words on the comparison page."""

import html
import re
from functools import cache

import pytest

from lungrisk import paths
from lungrisk.archive import Archive
from lungrisk.cli import main
from lungrisk.cohorts.example import invented_cohort
from lungrisk.exhibits import story
from lungrisk.exhibits.comparison import differences, ranking
from lungrisk.exhibits.comparison.view import View
from lungrisk.exhibits.exhibit import p_value
from lungrisk.learning.folds import HELD_OUT
from lungrisk.learning.learners import LEARNERS
from lungrisk.patients.survey import SURVEY_FILE, survey
from lungrisk.reports.comparison import comparison_report
from lungrisk.reports.models import bundle_report, validation_report
from lungrisk.reports.page import to_html
from lungrisk.research import contrasts
from lungrisk.research.comparison import compare
from lungrisk.research.run import Run, shipped_run
from lungrisk.research.settings import Settings
from lungrisk.research.training import build_bundle
from lungrisk.scoring.bundle import VALIDATION_KIND, load_bundle
from tests.conftest import prepared

MARKUP = "</script><i>A</i> & <a href=x>b</a>"
COMPOSED = "stacking:lr+nb"
FORMAT_1 = paths.ROOT / "tests" / "format1"


@cache
def marked_up_bundle():
    table = invented_cohort(1200, seed=3).rename(columns={"CRP": MARKUP})
    return build_bundle(prepared(table).cohort, MARKUP)


def words(content):
    """What a reader sees, less the charts."""
    text = re.sub(r"(?s)<(script|style).*?</\1>", "", content.decode())
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def test_every_out_folder_gets_a_report_and_no_one_elses_is_replaced(tmp_path):
    options = [
        "--models",
        "lr",
        "--variants",
        "actual",
        "--protocol",
        "paper",
        "--split",
        "90/10",
        "--folds",
        "4",
    ]
    assert (
        main(["compare", *options, "--tuning", "random", "--draws", "9", "--out", str(tmp_path / "a")]) == 0
    )
    said = words((tmp_path / "a" / "report.html").read_bytes())
    assert all(
        part in said
        for part in ("split 90/10", "up to 9 random", "4 folds", "Table 1", "TRIPOD+AI", "scikit-learn")
    )
    assert "Every figure here is optimistic" in said
    fold = Run.load(tmp_path / "a" / "comparison.zip").evaluations["paper", "actual"].fold
    assert (fold == HELD_OUT).sum() == 31

    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "report.html").write_text("mine")
    for _ in range(2):
        assert main(["validate", str(SURVEY_FILE), "--name", MARKUP, "--out", str(tmp_path / "b")]) == 0
    assert sorted(path.name for path in (tmp_path / "b").glob("*.html")) == [
        "report-validate.html",
        "report.html",
    ]
    assert (tmp_path / "b" / "report.html").read_text() == "mine"
    assert f"Validation on {MARKUP}" in words((tmp_path / "b" / "report-validate.html").read_bytes())

    assert main(["explain", "--out", str(tmp_path / "c")]) == 0
    assert "its AUC is 0.937" in words((tmp_path / "c" / "report.html").read_bytes())


@pytest.mark.parametrize("make", [marked_up_bundle, load_bundle, lambda: load_bundle(FORMAT_1 / "site")])
def test_a_bundles_report_has_no_row_for_a_patient(make):
    bundle = make()
    for exhibit in (each for exhibits in bundle_report(bundle).sections.values() for each in exhibits):
        assert "patient" not in exhibit.rows and len(exhibit.rows) != bundle.people
        traces = exhibit.figure.to_dict()["data"] if exhibit.figure else []
        assert not any({"customdata", "hovertext"} & set(trace) for trace in traces)


def test_what_the_first_release_stored_has_a_report():
    validation = Archive.load(FORMAT_1 / "validation.zip", VALIDATION_KIND, "")
    for report in (comparison_report(Run.load(FORMAT_1 / "comparison.zip")), validation_report(validation)):
        assert "TRIPOD+AI" in words(to_html(report))


def test_a_random_search_goes_beyond_its_grid():
    drawn = [learner.parameters for learner in LEARNERS["xgboost"].candidates(100, 0)]
    assert len({str(parameters) for parameters in drawn}) == 100
    assert all(0.03 <= p["learning_rate"] <= 0.3 and p["max_depth"] in (2, 3, 4) for p in drawn)
    assert drawn[:6] == [learner.parameters for learner in LEARNERS["xgboost"].candidates(6, 0)]


def test_the_variants_chart_holds_the_runs_own_figures():
    run = shipped_run()
    chart, table = ranking.variants(run, "paper", "accuracy")
    for trace in chart.figure.to_dict()["data"]:
        evaluation = run.evaluations["paper", trace["name"].lower()]
        right = {
            run.labels[m]: (evaluation.called(m) == evaluation.y)[evaluation.tested].mean()
            for m in evaluation.models
        }
        assert dict(zip(trace["x"], trace["y"], strict=True)) == pytest.approx(right)
    assert list(table.table) == ["Model", "Actual", "Balanced", "Upsampled"] and "Optimistic" in chart.caveat
    assert list(ranking.leaderboard(View(run, "honest", "actual"), "kappa").table)[1] == "Kappa"


def test_a_composed_ensemble_gets_a_verdict_in_words():
    run = compare(Settings(("lr", COMPOSED), ("actual",), folds=3), survey())
    label = "Stacking of Logistic regression + Naive Bayes"
    assert (
        f"{label} cannot be told"
        in differences.significance(View(run, "honest", "actual"), "lr", "auc")[0].reading
    )
    assert label[1:] in contrasts.answers(run)[0].lines[0]
    assert (p_value(0.00004), p_value(0.0416)) == ("<0.001", "0.042")


def test_leakage_calls_no_bar_honest_where_none_is():
    run = compare(Settings(("lr",), ("balanced",), ("paper",), folds=3), survey())
    assert ranking.leakage(run, "lr")[0].reading.startswith("Every bar here is optimistic")


@pytest.mark.parametrize("screen", [story.stack, story.accuracy, story.real_patients, story.mortality])
def test_each_screen_of_the_story_is_two_sentences(screen):
    assert len(re.findall(r"[.](?: [A-Z]|$)", screen().reading)) == 2


def test_a_report_has_no_small_group_and_uses_its_own_threshold(tmp_path):
    rows = [
        f"{50 + row % 9},{'FM'[row % 2]},{row < 12},{0.1 + 0.01 * row},{int(row % 5 == 0)}"
        for row in range(60)
    ]
    (source := tmp_path / "a.csv").write_text(
        "\n".join(["age,sex,cough,p,lung_cancer", *rows, "80,F,no,0.637,1"])
    )
    assert (
        main(["validate", str(source), "--prediction", "p", "--threshold", "0.3", "--out", str(tmp_path)])
        == 0
    )
    said = words((tmp_path / "report.html").read_bytes())
    assert "Under 60" in said and "70 or over" not in said and "At a threshold of 30" in said
    assert re.search(r"Cough: yes 12 \S+ under 10 under 10", said) and re.search(
        r"Sex: male 30 \S+ not shown under 10", said
    )


def test_the_surveys_methods_hold_without_its_rows():
    whole, kept = (comparison_report(run).methods for run in (shipped_run(), shipped_run().without_rows()))
    assert whole == kept and "from 0.5." in kept["15"]
