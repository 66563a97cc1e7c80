"""Reading and scoring files as people save them."""

import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lungrisk import LungRiskError, assess
from lungrisk.cli import main
from lungrisk.clinical.worklist import assess_file, worklist_order
from lungrisk.patients import sheets
from lungrisk.scoring.bundle import load_bundle
from lungrisk.spreadsheets import to_csv, to_excel
from lungrisk.ui.examples import EXAMPLES
from tests.conftest import random_list
from tests.patient_files import own, read, scored, workbook

PATIENTS = random_list(40, seed=0).assign(name=["José Müller", "Zoë, jr", 'say "x"', "two\nlines"] * 10)


def saved(table=PATIENTS, **options):
    return table.to_csv(index=False, **options)


def test_a_file_gets_what_assess_gives_row_by_row(tmp_path, capsysbinary):
    patients = random_list(300, seed=1)
    patients.to_csv(tmp_path / "list.csv", index=False)
    assert main(["score", str(tmp_path / "list.csv"), "--explain"]) == 0
    output = pd.read_csv(io.BytesIO(capsysbinary.readouterr().out), dtype={"id": str})
    assert (
        " ".join(name for name in output.columns if not name.startswith(("lime_", "shap_")))
        == "id score score_min score_max band action unasked uspstf plco_6y problem "
        "reason chance_12m chance_low chance_high bach_10y bach_10y_if_quits "
        "nodule_risk nodule_brock lung_rads nodule_next_step nodule_bts_step nodule_urgent caveat same_day leading_figure"
    )
    assert output["id"].tolist() == patients["id"].tolist() and output["plco_6y"].notna().sum() > 10
    for given_, row in zip(
        patients.drop(columns="id").to_dict("records"),
        output.astype(object).fillna("").to_dict("records"),
        strict=True,
    ):
        one = assess(given_)
        assert (row["action"], row["band"], row["unasked"], row["problem"]) == (
            one.action,
            one.band,
            ";".join(one.advice.unasked),
            "",
        )
        assert row["reason"] == str(one.plan) or one.plan.headline.startswith("No referral criterion")
        ours = [row[name] or None for name in ("chance_low", "chance_12m", "chance_high", "bach_10y")]
        theirs = [one.chance_low, one.chance, one.chance_high, one.screening and one.screening.ten_year]
        assert ours == pytest.approx(theirs, abs=1e-8)
        assert [row["score"], row["score_min"], row["score_max"]] == pytest.approx(
            [one.score, one.score_min, one.score_max], abs=1e-4
        )
        assert (row["plco_6y"] or None) == pytest.approx(
            one.screening and one.screening.risk, abs=1e-8
        ) or one.screening.risk < 1e-8
        assert (
            row["uspstf"]
            == {True: "yes", False: "no", None: ""}[
                one.screening.programmes[0].eligible if one.screening else False
            ]
        )
        for method in ("lime", "shap"):
            points = {
                name[5:]: value for name, value in row.items() if name.startswith(method) and value != ""
            }
            assert points == pytest.approx(getattr(one, method), abs=1e-4)


FORMS = {
    "semicolons and decimal commas": saved(sep=";", decimal=","),
    "tabs in UTF-16": saved(sep="\t").encode("utf-16"),
    "Windows": saved(lineterminator="\r\n").encode("cp1252"),
    "byte-order mark": saved().encode("utf-8-sig"),
    "title and empty rows": '"Clinic list,\nMay"\n\n'
    + saved().replace("\n0000007", "\n,,,\n\n0000007")
    + ",,,,\n",
    "sep line": "sep=;\n" + saved(sep=";"),
    "columns reversed": saved(PATIENTS.iloc[:, ::-1]),
    "other headers": saved(
        PATIENTS.rename(
            columns={
                "sex": "GENDER ",
                "age": "Age (years)",
                "shortness_of_breath": "short breath",
                "alcohol": "ALCOHOL CONSUMING",
                "coughing": "Cough?",
            }
        )
    ),
    "0.0 and 1.0": saved(PATIENTS.replace({"no": "0.0", "yes": "1.0"})),
    "other words": saved(PATIENTS.replace({"no": " FALSE", "yes": "Y ", "": "N/A", "M": "male"})),
    "trailing delimiters": saved(PATIENTS.assign(**{"": ""})),
    "workbook": workbook(notes=pd.DataFrame({"read me": ["x"]}), patients=PATIENTS),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_scores_as_a_clean_one(form):
    pd.testing.assert_frame_equal(scored(FORMS[form]), scored(saved()))
    assert (
        own(read(FORMS[form]))[["id", "name"]].to_numpy().tolist()
        == PATIENTS[["id", "name"]].to_numpy().tolist()
    )


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Иван Петров"), ("cp1253", "Γιώργος Παπαδόπουλος"), ("utf-8", "Иван é")]
)
def test_names_in_other_alphabets_are_kept(encoding, name):
    assert own(read(f"name,age,cough\n{name},60,yes\n".encode(encoding)))["name"].tolist() == [name]


def test_a_bad_value_marks_its_row_which_keeps_its_advice():
    rows = [
        "60,yes,maybe,no",
        "sixty,no,no,yes",
        ",yes,no,no",
        "70,no,2,no",
        "70,no,no,no,extra",
        "12,no,no,no",
        "50,no,no",
    ]
    result = scored("age,haemoptysis,Cough,dysphagia\n" + "\n".join(rows))
    assert result["action"].tolist() == ["refer", "refer", "check", "none", "check", "none", "check"]
    expected = [
        "Cough: expected yes, no or unknown, got 'maybe'",
        "'sixty'",
        "age is required",
        "got '2'",
        "more cells",
        "",
        "fewer cells",
    ]
    assert all(part in problem for part, problem in zip(expected, result["problem"], strict=True))
    assert result["score"].notna().tolist() == [False] * 7
    assert "age" in result["unasked"][2].split(";")


def test_cells_that_may_have_slipped_mark_their_row():
    rows = [
        "60,seen,,yes,",
        "61,ok,no,no",
        '62,"unwell,no,no',
        "63,x,yes,no",
        '64,height 70",no,no',
        '65,"two,\nlines",no,no',
    ]
    problems = read("age,notes,haemoptysis,cough\n" + "\n".join(rows)).problems
    assert [problem[:19] for problem in problems] == ["the row has more ce", "", "a quoted cell runs ", ""]


def test_a_row_with_a_problem_keeps_what_its_answers_still_show():
    result = scored(
        "age,haemoptysis,cough,years_smoked,years_quit\n39,yes,no,,\n,yes,maybe,,\n60,no,yes,50,20\n"
    )
    assert "Find the cause" in result["reason"][0] and result["score"].notna()[0]
    assert "an age is required" in result["problem"][1]
    assert result["action"][2] == "offer_xray" and result["uspstf"][1:].isna().all()


def test_zeros_that_excel_shows_by_a_format_are_kept():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(list=pd.DataFrame({"age": [60, 70], "id": [7, 123], "cough": "no"})))
    )
    for cell in book.active["C"]:
        cell.number_format = "00000"
    book.save(written := io.BytesIO())
    assert own(read(written.getvalue()))["id"].tolist() == ["00007", "00123"]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"age,cough\n", "no rows"),
        (b"%PDF-1.4\n1 0 obj", "not a patient file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not.*a patient file"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"name,age,sex,fare\nx,22,male,7\n", "no column is one of the questions"),
        (b'age,cough\n60,"yes\n61,no\n', "quote that never closes"),
        (b"age,cough\n60,yes\n70,yes\nage,cough,fatigue\n55,no,no\n", "Row 4 is a second header"),
        (b"age,cough,fatigue\n60,yes,no\nage,fatigue,cough\n55,yes,no\n", "Row 3 is a second header"),
        (workbook(a=PATIENTS, b=PATIENTS), "Several sheets"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_patient_file_is_refused_with_the_reason(data, reason):
    with pytest.raises(LungRiskError, match=reason):
        read(data)


@given(st.binary(max_size=60), st.sampled_from([b"", b"age,cough\n", b"age;sex;smoking\n60;M;"]))
def test_any_bytes_are_read_or_refused(tail, head):
    try:
        file = read(head + tail)
    except LungRiskError as error:
        assert str(error)
    else:
        assert len(assess_file(file, load_bundle(), explain=True)) == len(file)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_UNPACKED_BYTES"])
def test_each_limit_is_enforced(limit, monkeypatch):
    monkeypatch.setattr(sheets.limits, limit, 20)
    for data in [FORMS["workbook"], *[saved()] * (limit != "MAX_UNPACKED_BYTES")]:
        with pytest.raises(LungRiskError, match="the limit is 20"):
            read(data)


def test_a_stray_cell_in_the_far_corner_is_refused_unread():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "age", "x"
    book.save(written := io.BytesIO())
    with pytest.raises(LungRiskError, match="last used"):
        read(written.getvalue())


def test_no_cell_runs_as_a_formula_and_text_stays_as_typed():
    typed = ["=1+1", "@SUM(A1)", " +cmd", "-2+3", "007", "-5", "http://x"]
    table = pd.DataFrame({"=head": typed})
    assert to_csv(table).decode().split("\n")[:-1] == [
        "'=head",
        *(f"'{cell}" for cell in typed[:4]),
        *typed[4:],
    ]
    cells = [row[0] for row in openpyxl.load_workbook(io.BytesIO(to_excel(table))).active]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=head", *typed]]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(to_excel(table))).read("xl/worksheets/sheet1.xml")


def test_the_worklist_is_by_action_then_chance():
    rows = [
        "50,M,no,no",
        "90,M,no,no",
        "45,M,x,no",
        "41,M,no,yes",
        "75,M,yes,no",
        "80,F,yes,no",
        "30,F,yes,no",
    ]
    results = scored("age,sex,haemoptysis,clubbing\n" + "\n".join(rows))
    assert worklist_order(results).tolist() == [4, 5, 2, 3, 6, 1, 0]


def test_a_figure_outside_its_models_range_says_so():
    patients = [
        EXAMPLES["Well ex-smoker"],
        EXAMPLES["Well ex-smoker"] | {"age": 79},
        EXAMPLES["Young never-smoker"],
    ]
    caveats = scored(saved(pd.DataFrame(patients, dtype=object)))["caveat"]
    assert (
        "plco_6y" not in caveats[0]
        and "plco_6y: This age is outside" in caveats[1]
        and "at most" in caveats[2]
    )


def test_the_command_keeps_its_input_and_a_column_named_like_ours(tmp_path, capsys):
    (source := tmp_path / "list.csv").write_text("score,age,cough\nmine,60,yes\n")
    assert main(["score", str(source), "-o", str(source)]) == 1
    assert main(["score", str(tmp_path / "absent.csv")]) == 1
    assert main(["score", str(source), "-o", str(tmp_path / "out.xlsx")]) == 0
    assert pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")["score (2)"].tolist() == ["mine"]
    assert "No such file" in capsys.readouterr().err
