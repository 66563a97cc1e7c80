"""A nodule's result, against `lime` on a stack of the same learners."""

from lime.lime_tabular import LimeTabularExplainer

from benchmarks import textbook
from benchmarks.browser import redraw
from benchmarks.measure import Cost, command, report, timed
from lungrisk import assess, paths
from lungrisk.cohorts.building import prepare_cohort
from lungrisk.patients.reading import read_patients
from tests.browser.harness import LAPTOP, LUNGRISK, choice, chromium, example, serve, settle
from tests.test_nodule_risk import random_nodules


def run(folder):
    if not paths.data_folder("nlst"):
        print("The nodule rows need LUNGRISK_DATA.")
        return
    report(
        "`nlst`",
        "command",
        "the four tables",
        command(*LUNGRISK, "nlst", "-o", source := folder / "nodules.csv"),
    )
    stack, X, flags = textbook.tree_stack(prepare_cohort(read_patients(source, needs_outcome=True)).cohort)
    explainer = LimeTabularExplainer(X, categorical_features=flags)
    theirs = timed(
        lambda row: explainer.explain_instance(row, stack.predict_proba, num_features=len(row)), X[:30]
    )
    for size, blank in (("all answered", 0), ("a third unknown", 1 / 3), ("only age and size", 1)):
        ours = timed(lambda answers: assess(answers).nodule.lime, random_nodules(300, blank))
        report("Next step, risk, range and LIME", "Python", size, Cost(ours.seconds), Cost(theirs.seconds))

    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.goto(server.url)
        settle(page)
        example(page, "Nodule on screening")
        clicks = [choice(page, "nodule_spiculated", answer) for answer in ("Yes", "No") * 5]
        report("Click to result", "page", "1 nodule", redraw(page, clicks, "[role=tabpanel] .bars"))
