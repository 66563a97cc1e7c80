"""Invented files, each standing for one way in which clinics' exports get misread, through the command."""

import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from lungrisk.cli import main

FILES = Path(__file__).parent / "files"
MAPPED = "--column Q1_cgh=coughing --column Q2_hpt=haemoptysis --coding 1/2"
#: For each file: what it is refused with until the options are given, the options, and each row's action.
EXPECTED = {
    "blank_first_row.xlsx": ("", "", "refer none"),
    "bmi_99.csv": ("", "", "none none"),
    "clinic_words.csv": (
        "",
        "",
        "refer refer check refer offer_xray offer_xray offer_xray refer refer refer",
    ),
    "count_column.csv": ("--coding", "--coding 0/1", "refer check none"),
    "damaged.xlsx": ("damaged workbook", None, ""),
    "date_of_birth.csv": ("", "--on 2027-01-02", "refer"),
    "dot_for_missing.csv": ("", "", "refer none"),
    "error_cells.xlsx": ("", "", "check check"),
    "far_formatting.xlsx": ("", "", "none"),
    "formatted_number.xlsx": ("", "", "refer none"),
    "free_text_column.csv": ("--coding", "--coding 1/2", "refer check none none"),
    "group_header.csv": ("", "", "refer none"),
    "header_states_codes.csv": ("column 'haemoptysis' holds", "--coding 2/1", "refer none"),
    "html.xls": ("web page", None, ""),
    "long_number.xlsx": ("", "", "refer none"),
    "merged_cell.xlsx": ("", "", "refer check"),
    "merged_header.xlsx": ("", "", "refer"),
    "more_sheets.xlsx": ("'Sheet', 'Late additions', 'Page 2'", "--sheet Sheet", "none"),
    "nine_for_missing.csv": ("", "", "check check check refer"),
    "no_yes_subheader.csv": ("", "", "refer none"),
    "one_is_yes.csv": ("--coding", "--coding 2/1", "refer none"),
    "pack_years.csv": ("", "", "offer_xray"),
    "prefixed_headers.csv": ("", "", "refer none"),
    "redcap_choices.csv": ("", "", "refer none"),
    "row_like_a_header.csv": ("", MAPPED, "refer refer offer_xray none"),
    "short_row.csv": ("", "", "none check"),
    "ticks_beside_codes.csv": ("--coding", "--coding 1/2 --value haemoptysis 1 yes", "refer none"),
    "totals_row.csv": ("--coding", "--coding 0/1", "refer none none"),
    "uncalculated_formula.xlsx": ("", "", "check"),
    "unknown_headers.csv": ("in row 1, starts 'PatID'", MAPPED, "refer refer none none none"),
    "western_name.csv": ("", "--encoding cp1252", "refer none"),
    "worded_header.csv": ("", "", "refer"),
}


@pytest.fixture
def score(capsysbinary):
    """The output as text, or None if the file is refused, and what was said."""

    def run(name, options=""):
        status = main(["score", str(FILES / name), *options.split()])
        out, said = capsysbinary.readouterr()
        assert status in (0, 1) and bool(out) == (status == 0)
        return pd.read_csv(io.BytesIO(out), dtype=str, keep_default_na=False) if out else None, said.decode()

    return run


@pytest.mark.parametrize("name", sorted(path.name for path in FILES.iterdir()))
def test_each_file_gets_its_right_result(score, name):
    refusal, options, actions = EXPECTED[name]
    if refusal:
        output, said = score(name)
        assert output is None and refusal in said
    if options is not None:
        output, _ = score(name, options)
        assert output["action"].tolist() == actions.split()
        assert (output.query("action == 'check'")["problem"] != "").all()


@pytest.mark.parametrize(
    ("name", "options", "problems"),
    [
        ("error_cells.xlsx", "", ["#REF!", "#VALUE!"]),
        ("uncalculated_formula.xlsx", "", ["has not been calculated"]),
        ("merged_cell.xlsx", "", ["", "merged"]),
        ("short_row.csv", "", ["", "fewer cells"]),
        ("free_text_column.csv", "--coding 1/2", ["", "SOB: expected", "'sixty'", ""]),
        ("nine_for_missing.csv", "--value haemoptysis 9 unknown", ["", "", "", ""]),
        ("row_like_a_header.csv", "", ["Q2_hpt is not read"] * 4),
    ],
)
def test_the_problem_names_its_cause(score, name, options, problems):
    for problem, cause in zip(score(name, options)[0]["problem"], problems, strict=True):
        assert cause in problem and bool(cause) == bool(problem)


def test_a_column_of_ones_and_blanks_is_never_all_no(score):
    for name in ("ticks_beside_codes.csv", "count_column.csv"):
        output, said = score(name, "--coding 1/2")
        assert output is None and "'haemoptysis'" in said and "--value" in said


def test_a_bmi_of_99_costs_only_the_six_year_risk(score):
    output = score("bmi_99.csv")[0]
    assert (output["plco_6y"] != "").tolist() == [True, False] and "99 is implausible" in output["problem"][1]
    assert output.loc[1, ["uspstf", "score", "chance_12m"]].equals(
        output.loc[0, ["uspstf", "score", "chance_12m"]]
    )
    assert score("bmi_99.csv", "--value bmi 99 99")[0]["plco_6y"][1] != ""


def test_what_is_left_out_is_named(score):
    assert "Left out row 5: a row of totals" in score("totals_row.csv", "--coding 0/1")[1]
    assert "other sheets: 'Late additions', 'Page 2'" in score("more_sheets.xlsx", "--sheet Sheet")[1]


def test_the_order_of_day_and_month_is_asked_only_where_it_changes_an_age(score):
    output, said = score("date_of_birth.csv", "--on 2026-03-20")
    assert output is None and "--date-order" in said
    assert score("date_of_birth.csv", "--on 2026-03-20 --date-order mdy")[0]["action"][0] == "refer"


def test_the_users_own_columns_come_back_as_they_went_in(score, tmp_path):
    assert score("western_name.csv", "--encoding cp1252")[0]["name"][0] == "Zoë"
    for name in ("formatted_number.xlsx", "blank_first_row.xlsx"):
        assert score(name)[0]["NHS No"].tolist() == ["0123456789", "9434765919"]
    assert score("long_number.xlsx")[0]["NHS No"].tolist() == ["0123456789", "1234567890123456"]
    score_file = ["score", str(FILES / "long_number.xlsx"), "-o", str(tmp_path / "out.xlsx")]
    assert main(score_file) == 0
    theirs, ours = (openpyxl.load_workbook(path).active for path in (score_file[1], score_file[3]))
    for before, after in zip([*theirs["A"], *theirs["E"]], [*ours["A"], *ours["B"]], strict=True):
        assert (after.value, after.data_type) == (before.value, before.data_type)
    assert ours["A3"].number_format == "0"
