"""Patient lists, against pandas reading the same file and writing the same output."""

import sys

import pandas as pd
from playwright.sync_api import expect

from benchmarks import textbook
from benchmarks.measure import Cost, command, report, timed
from lungrisk import assess
from lungrisk.clinical.records.record import Record
from lungrisk.clinical.records.report import report as pdf_report
from lungrisk.spreadsheets import to_excel
from lungrisk.ui.examples import EXAMPLES
from tests.browser.harness import LAPTOP, LUNGRISK, chromium, serve, settle
from tests.conftest import random_cohort, random_list, random_rows

_PANDAS = """import sys, pandas as pd
source, results, output = sys.argv[1:]
(pd.read_csv if source.endswith(".csv") else pd.read_excel)(source)
pd.read_pickle(results).to_csv(output, index=False)"""


def pandas_alone(source, output):
    """A script that reads the file and writes our output, and computes nothing."""
    pd.read_csv(output, dtype={"id": str, "problem": str}, low_memory=False).to_pickle(
        results := output.with_suffix(".pickle")
    )
    return Cost(command(sys.executable, "-c", _PANDAS, source, results, output).seconds)


def run(folder):
    out = folder / "out.csv"
    for rows, unknown in [(100_000, 0), (1_000_000, 0), (100_000, 0.3), (1_000_000, 0.3)]:
        random_list(rows, 21, unknown).to_csv(source := folder / f"{rows}.csv", index=False)
        ours = command(*LUNGRISK, "score", source, "-o", out)
        report("`score`", "command", f"{rows:,} rows, {unknown:.0%} unknown", ours, pandas_alone(source, out))
    (book := folder / "list.xlsx").write_bytes(to_excel(random_list(20_000, 22).astype(str)))
    report(
        "`score`, Excel",
        "command",
        "20,000 rows",
        command(*LUNGRISK, "score", book, "-o", out),
        pandas_alone(book, out),
    )

    stack, explainer = textbook.fitted_stack(), textbook.lime_explainer()
    each = Cost(
        timed(lambda row: textbook.score_and_explain(stack, explainer, row), random_rows(50, 23)).seconds
    )
    for rows in (1000, 10_000):
        random_cohort(rows, 25).to_csv(source := folder / "labelled.csv", index=False)
        ours = command(*LUNGRISK, "score", source, "--explain", "-o", out)
        report("`score --explain` (LIME and Shapley)", "command", f"{rows:,} rows", ours, each.times(rows))
    report(
        "PDF report",
        "Python",
        "1 patient",
        Cost(timed(lambda p: pdf_report(Record(assess(p))), EXAMPLES.values()).seconds),
    )

    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(f"{server.url}/patient_list")
        for rows in (100_000, 1_000_000):
            settle(page)

            def worklist(rows):
                page.locator("input[type=file]").set_input_files(folder / f"{rows}.csv")
                expect(page.get_by_text(f"has {rows:,} rows")).to_be_visible(timeout=120_000)

            report(
                "Upload to worklist", "page", f"{rows:,} rows", timed(worklist, [rows], server.process.pid)
            )
