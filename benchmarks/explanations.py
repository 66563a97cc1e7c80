"""Exact Shapley values against shap's permutation explainer, training, and the controls of the model pages."""

import shap

from benchmarks import textbook
from benchmarks.browser import redraw
from benchmarks.measure import Cost, command, report, timed
from lungrisk.patients.survey import survey
from lungrisk.scoring.table.risk_table import RiskTable
from lungrisk.scoring.table.shapley import shapley_values
from tests.browser.harness import LAPTOP, LUNGRISK, chromium, serve
from tests.conftest import random_rows

_SAMPLE = 30


def run(folder):
    stack, X = textbook.fitted_stack(), survey().X

    def predict(rows):
        return stack.predict_proba(rows)[:, 1]

    explainer = shap.PermutationExplainer(predict, shap.maskers.Independent(X, max_samples=100))
    explainer(X[:2], silent=True)  # Compiles it.
    each = Cost(
        timed(lambda rows: explainer(rows, silent=True), [X[:: len(X) // _SAMPLE][:_SAMPLE]]).seconds
        / _SAMPLE
    )
    built = []
    build = timed(lambda _: built.append(RiskTable.build(predict, X))).seconds
    exact = timed(lambda rows: shapley_values(built[0], rows), [X] * 3).seconds
    report("SHAP", "Python", "309 patients", Cost(exact), each.times(309))
    report("SHAP, with the table's build", "Python", "309 patients", Cost(exact + build), each.times(309))
    many = timed(lambda rows: shapley_values(built[0], rows), [random_rows(3090, 31)]).seconds
    report("SHAP", "Python", "3,090 patients", Cost(many), each.times(3090))

    report("`explain`", "command", "309 patients", command(*LUNGRISK, "explain", "--out", folder))
    report("`train`", "command", "309 patients", command(*LUNGRISK, "train", "--out", folder))

    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        for path, title in (("explanations", "Global explanations"), ("card", "Model card")):
            page.goto(f"{server.url}/{path}")
            page.get_by_role("tab").first.wait_for()
            tabs = [*page.get_by_role("tab").all()[1:], page.get_by_role("tab").first]
            redraw(page, tabs, "[role=tabpanel]")  # The browser loads its charting code.
            slowest = max(redraw(page, [tab], DRAWN) for tab in tabs)
            report(f"{title}: the slowest tab", "page", "309 patients", slowest)


DRAWN = "[role=tabpanel] :is(.main-svg:has(.trace, .hm), [data-testid=stDataFrame] canvas, [data-testid=stFileUploader])"
