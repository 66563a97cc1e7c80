"""Random patients, written in random mixes of the forms that clinics use, and then damaged at random."""

import csv
import datetime
import io
import random

import openpyxl
import pytest

from lungrisk import LungRiskError
from lungrisk.clinical.worklist import assess_file
from lungrisk.errors import Remedy
from lungrisk.scoring.bundle import load_bundle
from tests.patient_files import read
from tests.test_referral import ORDER, oracle

ON = datetime.date(2026, 6, 15)
NAMES = {
    "haemoptysis": ["Haemoptysis", "Hemoptysis", "Coughing up blood"],
    "swallowing_difficulty": ["Dysphagia", "Difficulty swallowing"],
    "coughing": ["Cough"],
    "fatigue": ["Fatigue", "Tiredness"],
    "weight_loss": ["Weight loss"],
    "appetite_loss": ["Loss of appetite"],
    "finger_clubbing": ["Clubbing"],
    "asbestos": ["Asbestos exposure"],
}
HEADERS = ["{}", "sx_{}", "Has {}?", "{} present", "Symptoms (choice={})", "Q7 {} (Y/N)"]
#: No, then yes. With the last two a header may state the codes.
WORDS = [("no", "yes"), ("N", "Y"), ("Unchecked", "Checked"), ("Absent", "Present"), ("", "✓"), ("", "x"),
         ("FALSE", "TRUE"), ("0", "1"), ("", "1"), ("1", "2"), ("2", "1")]  # fmt: skip
SMOKING = [("never", "former"), ("Never smoked tobacco", "Ex-cigarette smoker"), ("Never", "Every Day")]
JUNK = ["maybe", "9", "99", "999", "#REF!", "#N/A", "see notes", "y?", "yes/no", "3", "ye s", "=A1"]


def born(age, style):
    day = datetime.date(ON.year - age, 1 + age % 5, 1 + age % 28)
    return day.strftime(style)


def columns_for(patients, rng):
    """Each column's cells by header, and the codes that the file's owner would give if asked."""
    columns, codes = {"Patient ID": [f"{n:05}" for n in range(len(patients))]}, {}
    ages = [age for age, _ in patients]
    if style := rng.choice([None, None, "%Y-%m-%d", "%d/%m/%Y", "%d-%b-%Y"]):
        columns["Date of birth"] = [born(age, style) for age in ages]
    else:
        columns[rng.choice(["Age", "Age at referral"])] = [
            rng.choice(["{}", "{}y", "{} years"]).format(a) for a in ages
        ]
    if rng.random() < 0.3:
        columns["Pack-years"] = ["30" if "ever_smoked" in yes else "0" for _, yes in patients]
    else:
        statuses = rng.choice(SMOKING)
        columns["Smoking status"] = [statuses["ever_smoked" in yes] for _, yes in patients]
    in_a_list = set(rng.sample(list(NAMES)[:6], rng.choice([0, 0, 3])))
    if in_a_list:
        header = rng.choice(["Symptoms", "Notes"])
        columns[header] = ["; ".join(NAMES[n][-1] for n in sorted(in_a_list & yes)) for _, yes in patients]
    for name in (name for name in NAMES if name not in in_a_list):
        header, words = rng.choice(HEADERS).format(rng.choice(NAMES[name])), rng.choice(WORDS)
        if words[0] in ("1", "2") and "choice" not in header and rng.random() < 0.5:
            header += " ({}=no {}=yes)".format(*words)
        elif rng.random() < 0.05:
            header, words = f"{rng.choice(['No', 'Denies'])} {NAMES[name][0]}", ("yes", "no")
        columns[header] = [words[name in yes] for _, yes in patients]
        codes[header] = {
            word: answer for word, answer in zip(words, ("no", "yes"), strict=True) if word.isdigit()
        }
    return columns, codes


def written(columns, rng, damaged):
    order = [0, *rng.sample(range(1, len(columns)), len(columns) - 1)]
    header, *rows = ([row[c] for c in order] for row in [list(columns), *zip(*columns.values(), strict=True)])
    as_workbook = rng.random() < 0.25
    for row in rows if damaged else ():
        kind, place = rng.random(), rng.randrange(1, len(row))
        if kind < 0.2:
            # Junk that is a fair note, or a fair age, would be no damage but another truth.
            junk = rng.choice(JUNK)
            row[place] = (
                "#REF!"
                if header[place] == "Notes" or (header[place][:3] == "Age" and junk.isdigit())
                else junk
            )
        elif kind < 0.25 and not as_workbook:
            del row[place:]
        elif kind < 0.3 and not as_workbook:
            del row[place]
        elif kind < 0.35 and not as_workbook:
            row.insert(place, rng.choice(["", "no", "Jr"]))
    above = rng.choice([[], [["Cough clinic list"]], [["Report"], [], ["Run on", "2026-06-15"]]])
    below = rng.choice([[], [[]], [["Total", *["4"] * (len(header) - 1)]], [header]])
    table = [*above, header, *rows, *below]
    if as_workbook:
        book = openpyxl.Workbook()
        for row in table:
            book.active.append([int(c) if c.isdigit() and len(c) < 4 else c or None for c in row])
        book.save(saved := io.BytesIO())
        return saved.getvalue()
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(table)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("damaged", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_no_patient_is_lost_or_gets_a_weaker_action_than_the_truth(seed, damaged):
    rng = random.Random(seed)
    patients = [
        (
            rng.choice([35, 39, 40, 59, 60, 77]),
            {name for name in [*NAMES, "ever_smoked"] if rng.random() < 0.15},
        )
        for _ in range(rng.choice([3, 40]))
    ]
    columns, codes = columns_for(patients, rng)
    data = written(columns, rng, damaged)
    try:
        file = read(data, on=ON)
    except LungRiskError as error:
        assert error.remedy in (Remedy.CODES, Remedy.VALUE, Remedy.DATE_ORDER)
        answered = {
            h: dict.fromkeys("012", "unclear") | given
            for h, given in codes.items()
            if h.split()[0] not in ("No", "Denies")
        }
        answered |= {"Smoking status": dict.fromkeys("012", "unclear")} if "Smoking status" in columns else {}
        file = read(data, on=ON, values=answered, date_order="dmy")

    results = assess_file(file, load_bundle())
    assert file.sheet.cells["Patient ID"].tolist() == columns["Patient ID"]
    is_plain = not damaged and not any(h == "Notes" or h.split()[0] in ("No", "Denies") for h in columns)
    for (age, yes), action, problem in zip(patients, results["action"], results["problem"], strict=True):
        if is_plain:
            assert (action, problem) == (ORDER[oracle(age, yes)], "")
        elif action == "check":
            assert problem
        else:
            assert ORDER.index(action) >= oracle(age, yes)
