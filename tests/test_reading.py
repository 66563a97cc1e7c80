"""Headers, values and codes: what is read with no option, what is asked, and what is never assumed."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from lungrisk import LungRiskError
from lungrisk.cli import main
from lungrisk.cohorts.building import prepare_cohort
from lungrisk.errors import Remedy
from lungrisk.patients.questions import OUTCOME, QUESTIONS
from lungrisk.patients.reading import Reading, Vocabulary, read_patients
from lungrisk.patients.schema import Feature
from lungrisk.patients.survey import SURVEY_FILE, survey
from lungrisk.ui.lists.samples import template
from tests.patient_files import actions, read, scored

ON = datetime.date(2026, 6, 15)


def column(header, *values, **choices):
    table = pd.DataFrame({"id": "x", "age": 60, "wheeze": "no", header: values})
    return read(table.to_csv(index=False), on=ON, **choices)


@pytest.mark.parametrize(
    ("header", "field"),
    [
        ("Does the patient have haemoptysis?", "haemoptysis"),
        ("Q12. Coughing up blood (Y/N)", "haemoptysis"),
        ("resp_Hemoptysis", "haemoptysis"),
        ("Haemoptysis in last 6 months", "haemoptysis"),
        ("symptoms___dysphagia", "swallowing_difficulty"),
        ("Red flags (choice=Weight loss)", "weight_loss"),
        ("ShortnessOfBreath", "shortness_of_breath"),
        ("Persistent cough > 3 weeks", "coughing"),
    ],
)
def test_a_header_with_extra_words_is_read(header, field):
    assert column(header, "yes", "no").answers[field].tolist() == [1, 0]


@pytest.mark.parametrize(
    "header",
    ["No haemoptysis", "Haemoptysis excluded", "Haemoptysis ruled out", "Family history of haemoptysis",
     "haemoptisis", "Hämoptyse", "Blood cough", "Cough with blood", "Denies dysphagia", "CXR abnormal"],
)  # fmt: skip
def test_a_header_that_may_mean_something_else_is_checked_until_it_is_only_kept(header):
    text = f"age,wheeze,{header}\n60,no,yes\n60,no,no\n60,no,\n"
    result = scored(text)
    assert result["action"].tolist() == ["check", "check", "none"] and header in result["problem"][0]
    assert actions(text, columns={header: None}) == ["none"] * 3


@pytest.mark.parametrize(
    "header", ["Lung age", "Age at diagnosis", "Age started smoking", "Haemoglobin", "Cancer pathway"]
)
def test_a_column_about_something_else_is_only_kept(header):
    assert column(header, "1", "0").reading.columns[header].role is None


def test_lung_age_does_not_displace_a_date_of_birth():
    assert read("DOB,Lung age,cough\n1960-01-01,30,no\n", on=ON).answers["age"].tolist() == [66]


@pytest.mark.parametrize(
    ("value", "smoking", "ever"),
    [
        ("Never smoked tobacco (finding)", 0, 0),
        ("Passive Smoke Exposure - Never Smoker", 0, 0),
        ("266919005", 0, 0),
        ("Ex-heavy cigarette smoker (20-39/day)", 0, 1),
        ("Former Smoker", 0, 1),
        ("Stopped smoking", 0, 1),
        ("Moderate cigarette smoker (10-19 cigs/day)", 1, 1),
        ("Current Some Day Smoker", 1, 1),
        ("Smokes tobacco daily", 1, 1),
        ("Current non-smoker", 0, np.nan),
        ("Smoker, Current Status Unknown", np.nan, 1),
        ("Never Assessed", np.nan, np.nan),
        ("Unknown If Ever Smoked", np.nan, np.nan),
    ],
)
def test_smoking_statuses(value, smoking, ever):
    file = column("Smoking status", value)
    np.testing.assert_equal([file.answers["smoking"][0], file.answers["ever_smoked"][0]], [smoking, ever])
    assert file.problems[0] == ""


def test_redcaps_choice_columns_for_one_question():
    text = "age,Smoking (choice=Never),Smoking (choice=Former),Sex (choice=Male)\n60,Checked,Unchecked,1\n60,0,1,0\n"
    answers = read(text).answers
    np.testing.assert_equal([answers["ever_smoked"], answers["sex"]], [[0, 1], [1, np.nan]])


@pytest.mark.parametrize(
    ("values", "answers"),
    [
        (["x", "", "X"], [1, np.nan, 1]),
        (["✔️", "✗"], [1, 0]),
        (["1 - Yes", "No (2)"], [1, 0]),
        (["+", "neg"], [1, 0]),
    ],
)
def test_ticks_and_labelled_codes(values, answers):
    np.testing.assert_equal(column("cough", *values).answers["coughing"], answers)


def test_ages():
    ages = ["67y", "67 yrs", "67y 11m", "67.9", "90+", ">89", "40+", "60-69", "999", "0"]
    file = read(pd.DataFrame({"age": ages, "cough": "no"}).to_csv(index=False))
    np.testing.assert_equal(file.answers["age"], [67] * 4 + [90] * 2 + [np.nan] * 4)
    assert (file.problems != "").tolist() == [False] * 6 + [True] * 4


def test_an_age_of_99_is_questioned_only_where_it_is_too_common():
    assert read("age,cough\n99,no\n70,no\n").problems.tolist() == ["", ""]
    assert "implausible" in read("age,cough\n" + "99,no\n70,no\n" * 3).problems[0]


@pytest.mark.parametrize(
    ("born", "age"),
    [("1966-06-15", 60), ("1966-06-16 00:00:00", 59), ("16/06/1966", 59), ("06/16/66", 59), ("14-Jun-1966", 60),
     ("June 16th, 1966", 59), ("19660614", 60), ("14.6.1966", 60), ("1966", 60), ("01/01/24", np.nan),
     ("31/02/1966", np.nan), ("2030-01-01", np.nan), ("24000", np.nan)],
)  # fmt: skip
def test_dates_of_birth(born, age):
    np.testing.assert_equal(read(f'DOB,cough\n"{born}",no\n', on=ON).answers["age"], [age])


def test_one_plain_date_settles_the_order_of_the_others():
    assert read("DOB,cough\n01/07/1966,no\n25/12/1950,no\n", on=ON).answers["age"].tolist() == [59, 75]
    assert read("DOB,cough\n01/07/1966,no\n12/25/1950,no\n", on=ON).answers["age"].tolist() == [60, 75]


def test_a_quit_date_shows_a_former_smoker():
    answers = column("Quit date", "2016-06-15", "2026-06-14").answers
    assert answers["years_quit"].tolist() == [10, 0.01]
    assert (answers["ever_smoked"].tolist(), answers["smoking"].tolist()) == ([1, 1], [0, 0])


@pytest.mark.parametrize(
    ("headers", "cells"),
    [("Height (cm),Weight (kg)", "180,81"), ("height,weight", "1.8 m,81kg"), ("Height,Weight (lbs)", "70.87,178.6"),
     ("height,weight", "180,12st 11lb")],
)  # fmt: skip
def test_height_and_weight_give_a_bmi_once_their_units_are_known(headers, cells):
    assert read(f"age,cough,{headers}\n60,no,{cells}\n").answers["bmi"][0] == pytest.approx(25, abs=0.11)


def test_a_weight_with_no_unit_waits_for_one():
    text = "age,cough,height,weight\n60,no,180,81\n"
    assert np.isnan(read(text).answers["bmi"][0]) and "no unit" in read(text).warnings[0].message
    assert read(text, columns={"weight": "weight_kg"}).answers["bmi"][0] == 25


def test_a_list_of_symptoms():
    cells = [
        "Cough; Haemoptysis",
        "cough and no haemoptysis",
        "none",
        "?haemoptysis",
        "spits red",
        "dysphagia, rash",
    ]
    text = pd.DataFrame({"age": 60, "Symptoms": cells}).to_csv(index=False)
    assert actions(text) == ["refer", "none", "none", "check", "check", "refer"]
    assert actions(text, values={"Symptoms": {"Spits red": "haemoptysis"}})[4] == "refer"


def test_notes_that_name_a_red_flag_are_checked_even_against_a_no():
    notes = ["Coughed up some blood", "no haemoptysis", "no haemoptysis until today", "well, never smoked"]
    text = pd.DataFrame({"age": 60, "haemoptysis": "no", "Notes": notes}).to_csv(index=False)
    assert actions(text) == ["check", "none", "check", "none"]
    assert actions("age,cough\n60,coughing blood\n") == ["check"]


def test_a_doubt_that_cannot_raise_the_action_is_a_problem_and_not_a_check():
    result = scored("age,smoking,cough,allergy\n60,never,maybe,no\n60,former,maybe,no\n60,never,no,maybe\n")
    assert result["action"].tolist() == ["none", "check", "none"] and (result["problem"] != "").all()
    assert result["chance_12m"].notna().tolist() == [False, False, True] and result["score"].isna().all()


def test_two_columns_for_one_question_must_agree():
    assert actions("age,haemoptysis,haemoptysis\n60,yes,\n60,no,no\n60,no,yes\n") == [
        "refer",
        "none",
        "check",
    ]


@pytest.mark.parametrize(
    ("text", "remedy", "choices"),
    [
        ("age,cough\n60,1\n", Remedy.CODES, {"coding": "0/1"}),
        ("age,cough\n60,2\n61,1\n", Remedy.CODES, {"coding": "1/2"}),
        (
            "age,cough\n60,2\n61,0\n61,1\n",
            Remedy.CODES,
            {"values": {"cough": {"0": "no", "1": "yes", "2": "yes"}}},
        ),
        ("age,sex,cough\n60,1,yes\n", Remedy.SEX_CODES, {"sex_coding": "0/1"}),
        ("age,age,cough\n60,61,yes\n", Remedy.COLUMN, {"columns": {"age (2)": None}}),
        ("Alter;Husten\n60;yes\n", Remedy.COLUMN, {"columns": {"Alter": "age", "Husten": "coughing"}}),
    ],
)
def test_what_the_file_does_not_settle_is_asked(text, remedy, choices):
    with pytest.raises(LungRiskError) as refusal:
        read(text)
    assert refusal.value.remedy == remedy and "--" not in str(refusal.value)
    assert read(text, **choices).answers["coughing"][0] == 1


def test_an_error_cell_in_notes_that_name_red_flags_is_checked():
    text = "age,cough,Notes\n60,no,coughing up blood\n61,no,#REF!\n62,no,#12 on the list\n"
    assert actions(text) == ["check", "check", "none"]


def test_each_column_has_its_own_codes():
    text = "age,smoker,haemoptysis,Cough (1=yes 2=no),Sex (1=male)\n60,2,1,1,1\n61,1,0,2,2\n"
    answers = read(text, coding="1/2").answers
    assert [answers[name].tolist() for name in ("smoking", "haemoptysis", "coughing", "sex")] == [[1, 0]] * 4


def test_the_outcome_has_its_own_codes_and_is_asked_about_only_where_it_is_used():
    text = "age,cough,cancer\n60,2,1\n61,1,2\n"
    assert actions(text, coding="1/2") == ["none", "none"]
    with pytest.raises(LungRiskError, match="which means cancer"):
        read(text, coding="1/2", needs_outcome=True)
    assert read(text, coding="1/2", positive="1", needs_outcome=True).outcomes.values.tolist() == [
        1,
        0,
    ]


def test_the_published_survey_reads_as_the_survey():
    file = read(SURVEY_FILE.read_bytes(), needs_outcome=True)
    assert prepare_cohort(file).cohort is survey()


def test_a_saved_reading_serves_next_months_file_and_holds_no_patients_text(tmp_path, capsysbinary):
    def score(text, *options):
        (tmp_path / "list.csv").write_text("Report\nid,Alter,Q2,Notes\n" + text)
        status = main(["score", str(tmp_path / "list.csv"), *map(str, options)])
        out, said = capsysbinary.readouterr()
        return said.decode() if status else pd.read_csv(io.BytesIO(out))["action"].tolist()

    saved = tmp_path / "reading.json"
    options = [
        "--column",
        "Alter=age",
        "--column",
        "Q2=haemoptysis",
        "--column",
        "Notes=",
        "--coding",
        "2/1",
        "--value",
        "Q2",
        "9",
        "unknown",
    ]
    assert (
        score("Secret,60,2,had a cough\nB,60,Secret,\nC,60,9,\n", *options, "--save-reading", saved)[1]
        == "check"
    )
    assert "ecret" not in saved.read_text()
    assert score("D,70,1,\nE,70,9,haemoptysis last year\nF,70,Present,\n", "--reading", saved) == [
        "refer",
        "none",
        "refer",
    ]
    assert score("D,70,1,\nE,70,2,\n", "--reading", saved, "--coding", "1/2") == ["none", "refer"]
    assert "not clear which number" in score("D,70,1,\nE,70,0,\n", "--reading", saved)
    assert "is not a reading" in score(
        "D,70,1,\n", "--reading", saved, "--save-reading", tmp_path / "list.csv"
    )
    saved.write_text(saved.read_text().replace('"Q2"', '"Q3"'))
    assert "no column 'Q3'" in score("D,70,1,\n", "--reading", saved)


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"kind": "LungRisk reading", "format": 1, "columns": {"a": {"values": [1]}}}',
     '{"kind": "LungRisk reading", "format": 1, "header_row": "x", "columns": {}}'],
)  # fmt: skip
def test_a_damaged_reading_is_refused(text):
    with pytest.raises(LungRiskError, match="not a saved reading"):
        Reading.from_bytes(text.encode())


def test_the_header_row_can_be_named_and_the_rows_above_it_are():
    text = "age,cough\n50,no\n\nage,haemoptysis\n60,yes\n"
    assert actions(text, layout={"header_row": 4}) == ["refer"]
    assert "Left out rows 1, 2: above the header." in read(text, layout={"header_row": 4}).sheet.left_out


def test_a_repeated_header_is_set_aside_by_name():
    file = read("id,age,cough\nA,60,no\nid,age,cough\nB,70,no\n")
    assert len(file) == 2 and file.sheet.left_out == ["Left out row 3: the header again."]


def test_a_formula_that_a_library_stored_as_zero_is_not_a_no():
    with xlsxwriter.Workbook(written := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["age", "haemoptysis"], [60, "=1"], [60, 0], [60, 1]]):
            sheet.write_row(row, 0, cells)
    assert actions(written.getvalue()) == ["check", "none", "refer"]


def test_the_template_has_lists_and_help_and_reads_back():
    book = openpyxl.load_workbook(io.BytesIO(template()))
    sheet, headers = book["Patients"], [cell.value for cell in book["Patients"][1]]
    rules = sheet.data_validations.dataValidation
    assert len(rules) == len(headers) and all(rule.prompt for rule in rules)
    for rule in rules:
        (cells,) = rule.sqref.ranges
        if rule.type != "decimal":
            sheet.cell(
                2, cells.min_col, rule.formula1.strip('"').split(",")[0] if rule.type == "list" else "007"
            )
    sheet.cell(2, headers.index("Age") + 1, 60)
    book.save(written := io.BytesIO())
    file = read(written.getvalue())
    assert file.problems.tolist() == [""] and file.own_headers == ["ID", "Name", "Chest X-ray"]
    assert {name for name, column in file.answers.items() if np.isnan(column[0])} == {
        name for name, question in QUESTIONS.items() if question.kind == "number" and not question.levels
    } - {"age"}


def test_a_reading_is_written_against_a_schema():
    schema = {**QUESTIONS, "crp": Feature("crp", "C-reactive protein", "", "", "number", limits=(0, 500))}
    file = read_patients(
        b"age,C-reactive protein\n60,12.5\n60,high\n", vocabulary=Vocabulary(schema, OUTCOME)
    )
    assert file.answers["crp"][0] == 12.5 and "from 0 to 500" in file.problems[1]


@pytest.mark.parametrize(
    "codes",
    [
        "(0-Yes 1-No)",
        "(0 yes, 1 no)",
        "(yes 0 no 1)",
        "(0) Yes (1) No",
        "Y/N (0/1)",
        "(0: present; 1: absent)",
    ],
)
def test_reversed_codes_in_a_header_are_followed(codes):
    assert actions(
        f"age,haemoptysis {codes}\n66,0\n66,1\n".replace(f"haemoptysis {codes}", f'"haemoptysis {codes}"')
    ) == ["refer", "none"]


@pytest.mark.parametrize(
    "text", ["Key: 0 = yes\nage,haemoptysis\n66,0\n66,1\n", "age,haemoptysis\n,0=yes 1=no\n66,0\n66,1\n"]
)
def test_a_key_beside_the_table_makes_0_and_1_a_question(text):
    with pytest.raises(LungRiskError, match="which number"):
        read(text)


@pytest.mark.parametrize(
    ("header", "value"),
    [("Ref reason", "haemoptysis"), ("Outcome", "haemoptysis"), ("Normal swallowing", "no"), ("w/o haemoptysis", "no"),
     ("Haemoptysis: No", "0"), ("hemop_yn", "1"), ("", "yes"), ("Radiology", "Spiculated mass"), ("Platelets", "620"),
     ("Dx", "R04.2"), ("haemoptysis___0", "1")],
)  # fmt: skip
def test_a_referral_in_any_column_is_not_passed_over(header, value):
    assert actions(f"age,{header},cough\n66,{value},no\n") == ["check"]


@pytest.mark.parametrize(
    ("header", "value"),
    [("Platelets", "250"), ("Symptoms (choice=None)", "Checked"), ("Smoking status date", "2020-01-01")],
)
def test_a_harmless_column_needs_no_check(header, value):
    assert actions(f"age,smoking,cough,{header}\n66,never,yes,{value}\n") == ["none"]


def test_a_date_of_birth_that_crosses_a_threshold_puts_the_age_in_doubt():
    assert actions("age,DOB,haemoptysis\n39,1986-05-20,yes\n50,1975-05-20,no\n", on=ON) == ["check", "none"]


def test_no_patient_is_taken_for_a_total_or_a_header():
    assert actions("Last op,age,haemoptysis\nTotal knee replacement,66,yes\n") == ["refer"]
    assert actions("name,age,cough,haemoptysis,\n,,no,no,see me\nc,60,no,yes,\n") == ["none", "refer"]
    assert actions(",Hillside Family Practice,\nid,age,haemoptysis\nc,60,yes\n") == ["refer"]


def test_a_column_of_numbers_under_a_number_stays_text():
    assert read("age,cough,2024,true\n60,no,007,TRUE\n").sheet.cells.iloc[0].tolist() == [
        "60",
        "no",
        "007",
        "TRUE",
    ]
    many = read("age,cough,code\n" + "60,no,007\n" * 300_000).sheet.cells["code"]
    assert set(many) == {"007"}
