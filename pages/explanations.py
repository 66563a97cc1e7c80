"""What drives the model, over all patients."""

from lungrisk.exhibits.tree_model import TreeExhibits
from lungrisk.research.explanations import explanations_of
from lungrisk.scoring.bundle import TableBundle
from lungrisk.ui import cohorts, explanations, tabs
from lungrisk.ui.controls import report_button
from lungrisk.ui.shell import enter, title_row

enter()

with title_row("Global explanations"):
    bundle = cohorts.pick_bundle()
    report_button("models:bundle_report", bundle)
if isinstance(bundle, TableBundle):
    tabs.show_open(explanations.TABLE_VIEWS, "explanations_tab", explanations_of(bundle))
else:
    tabs.show_open(explanations.TREE_VIEWS, "explanations_tab", TreeExhibits(bundle))
