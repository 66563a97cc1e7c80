"""From the trial's tables to the cohort, and what ships from it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lungrisk import paths
from lungrisk.cli import main
from lungrisk.cohorts.building import prepare_cohort
from lungrisk.patients.reading import read_patients
from lungrisk.research import contrasts
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.comparison import compare
from lungrisk.research.export import all_tables
from lungrisk.research.run import Run, shipped_run
from lungrisk.research.settings import Settings
from lungrisk.scoring.bundle import nodule_bundle
from tests.test_pages import texts_of_every_tab

_TABLES = {
    "prsn": "pid,age,gender,race,cigsmok\n1,60,1,1,1\n2,70,2,1,0\n3,55,1,1,1",
    "ctab": """pid,study_yr,sct_ab_num,sct_ab_desc,sct_long_dia,sct_perp_dia,sct_margins,sct_pre_att,sct_epi_loc
1,0,1,51,5,7,2,1,3
1,0,2,59,.N,.N,.N,.N,.N
1,1,1,51,9,8,2,1,3
1,1,2,51,6,4,1,3,5
1,1,3,51,.M,.M,9,9,8
2,0,1,51,12,.M,9,2,8
2,1,1,51,14,12,3,1,1
2,2,1,51,20,20,1,1,1
3,0,1,52,.N,.N,.N,.N,.N""",
    "ctabc": """pid,study_yr,sct_ab_num,sct_ab_code,sct_ab_preexist,sct_ab_gwth,sct_ab_attn
1,1,1,51,2,1,1
1,1,2,51,1,.N,.N
2,1,1,51,1,2,2""",
    "canc": "pid,first_lc,study_yr\n1,1,2\n2,1,1\n2,0,0",
}
_COHORT = """1,60,M,yes,yes,5,5,solid,no,no,1,first_scan,no
1,61,M,yes,yes,6,4,part_solid,yes,yes,3,new,yes
2,70,F,no,yes,12,,ground_glass,,,1,first_scan,yes
2,71,F,no,yes,14,12,solid,no,yes,1,growing,yes
"""


@pytest.fixture
def tables(tmp_path):
    for name, text in _TABLES.items():
        (tmp_path / f"nlst_780_{name}_idc.csv").write_text(text)
    return tmp_path


def test_the_cohort_is_built_by_the_stated_rules(tables):
    out = tables / "cohort.csv"
    assert main(["nlst", str(tables), "-o", str(out)]) == 0
    assert out.read_text().partition("\n")[2] == _COHORT


def test_a_missing_or_wrong_table_is_named(tables, capsys):
    command = ["nlst", str(tables), "-o", str(tables / "cohort.csv")]
    assert main([*command[:3], str(tables / "nlst_780_prsn_idc.csv")]) == 1
    (tables / "nlst_780_canc_idc.csv").write_text("pid,stage\n1,2")
    assert main(command) == 1 and "no column study_yr" in capsys.readouterr().err
    (tables / "nlst_780_canc_idc.csv").unlink()
    assert main(command) == 1 and "canc table" in capsys.readouterr().err


@pytest.mark.skipif(not paths.data_folder("nlst"), reason="LUNGRISK_DATA has no nlst folder")
def test_the_real_tables_give_the_cohort_that_the_stack_was_trained_on(tmp_path):
    out = tmp_path / "nodules.csv"
    assert main(["nlst", "-o", str(out)]) == 0
    cohort = prepare_cohort(read_patients(out, needs_outcome=True)).cohort
    assert cohort.fingerprint == nodule_bundle().archive.meta["data_sha256"]


def test_what_ships_is_small_holds_no_row_and_meets_its_targets():
    run, card = shipped_run(paths.NODULE_MODELS), card_tables(nodule_bundle())
    assert sum(path.stat().st_size for path in paths.NODULE_MODELS.iterdir()) < 5e6
    assert not run.archive.arrays and all(
        run.rows not in a.shape for a in nodule_bundle().archive.arrays.values()
    )
    auc, brock = (card.metric("auc", model)["value"].item() for model in ("tree_stack", "brock"))
    assert auc >= max(0.87, brock + 0.03) and 0.9 <= card.metric("observed_expected")["value"].item() <= 1.1
    in_the_run = run.table("metrics", protocol="honest", variant="actual", model="tree_stack", metric="auc")
    assert in_the_run["value"].item() == pytest.approx(auc, abs=1e-4)


@pytest.fixture(scope="module")
def small():
    rng, count = np.random.default_rng(0), 1500
    mm, change = rng.integers(4, 20, count), rng.choice(["first_scan", "stable", "growing"], count)
    cancer = rng.random(count) < 1 / (1 + np.exp(4 - 0.15 * mm - 2 * (change == "growing")))
    table = pd.DataFrame(
        {"age": rng.integers(55, 75, count), "nodule_mm": mm, "nodule_change": change, "lung_cancer": cancer}
    )
    cohort = prepare_cohort(read_patients(table.to_csv(index=False).encode(), needs_outcome=True)).cohort
    settings = Settings(("lr", "nb", "tree_stack"), ("actual", "balanced"), folds=3)
    return compare(settings, cohort), change == "first_scan", cohort


def test_the_contrasts_are_differences_of_aucs_and_the_answers_follow_them(small):
    run, first, _ = small
    actual, balanced = (run.evaluations["honest", variant] for variant in ("actual", "balanced"))

    def auc(evaluation, model, rows=slice(None)):
        return roc_auc_score(evaluation.y[rows], evaluation.scores[model][rows])

    gain = run.table("gains", group="Repeat scans", model="tree_stack", other="brock")["value"].item()
    assert gain == pytest.approx(auc(actual, "tree_stack", ~first) - auc(actual, "brock", ~first))
    effect = run.table("smote", variant="balanced", model="nb", metric="auc")["value"].item()
    assert effect == pytest.approx(auc(balanced, "nb") - auc(actual, "nb"))
    stacking, smote = contrasts.answers(run)
    assert "beats Brock" not in stacking.lines[1] and "beats Brock" in stacking.lines[2]
    excess = np.median([balanced.scores[model].sum() / balanced.y.sum() for model in ("lr", "nb")])
    assert f"predicts {excess:.2f} times" in smote.lines[1] and excess > 1.5


def test_a_run_without_rows_has_the_same_figures(small):
    whole, kept = all_tables(small[0]), all_tables(Run.load(small[0].without_rows().archive.to_bytes()))
    assert whole.keys() == kept.keys()
    for name in whole.keys() - {"curves"}:
        pd.testing.assert_frame_equal(
            *(t[name].reset_index(drop=True) for t in (whole, kept)), check_dtype=False
        )


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("explanations", "Variance inflation"),
        ("card", "tested only within its own trial"),
        ("comparison", "**Repeat scans** (9,835)"),
    ],
)
def test_each_page_offers_the_nodule_cohort(page, words):
    assert words in texts_of_every_tab(page, remembered_cohort="nodules")


def test_the_linear_discriminant_survives_a_categorys_blended_flags(small):
    run = compare(Settings(("lda", "lr"), ("balanced",), ("paper",), folds=3), small[2])
    aucs = run.table("metrics", metric="auc").set_index("model")["value"]
    assert aucs["lda"] == pytest.approx(aucs["lr"], abs=0.02)
