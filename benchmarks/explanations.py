"""Exact Shapley values against shap's permutation explainer, training, and the controls of the model pages."""

import shap

from benchmarks import textbook
from benchmarks.browser import redraw
from benchmarks.measure import Cost, command, report, timed
from lungrisk.patients.survey import survey
from lungrisk.scoring.table.risk_table import RiskTable
from lungrisk.scoring.table.shapley import shapley_values
from tests.browser.harness import LAPTOP, LUNGRISK, chromium, serve

_SAMPLE = 30


def run(folder):
    stack, X = textbook.fitted_stack(), survey().X

    def predict(rows):
        return stack.predict_proba(rows)[:, 1]

    def permutation(model):
        """For the whole survey, from a sample."""
        explainer = shap.PermutationExplainer(model, shap.maskers.Independent(X, max_samples=100))
        explainer(X[:2], silent=True)  # Compiles it.
        sample = timed(lambda rows: explainer(rows, silent=True), [X[:: len(X) // _SAMPLE][:_SAMPLE]])
        return sample.seconds * len(X) / _SAMPLE

    built = []
    build = timed(lambda _: built.append(RiskTable.build(predict, X))).seconds
    ours = Cost(build + timed(lambda rows: shapley_values(built[0], rows), [X] * 3).seconds)
    report(
        "The table and SHAP, against `shap` on the stack",
        "Python",
        "309 patients",
        ours,
        Cost(permutation(predict)),
    )
    on_the_table = Cost(build + permutation(built[0].look_up))
    report("The same, against `shap` on that table", "Python", "309 patients", ours, on_the_table)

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
