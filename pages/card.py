"""How far the chance and the model can be trusted."""

from lungrisk.exhibits import card
from lungrisk.research.bundle_card import card_tables, is_nodule_stack
from lungrisk.ui import cohorts, tabs
from lungrisk.ui.card import about, chance, external
from lungrisk.ui.charts import show_all
from lungrisk.ui.controls import report_button
from lungrisk.ui.shell import enter, title_row

enter()

with title_row("Model card"):
    bundle = cohorts.pick_bundle()
    report_button("models:bundle_report", bundle)
if is_nodule_stack(bundle):
    first = {"The nodule stack": about.summary}
elif bundle.model.is_probability:
    first = {"Your model": about.summary, "The chance": chance.show}
else:
    first = {"The chance": chance.show, "The score": about.summary}
views = first | {
    "Decisions": lambda bundle: about.decisions(card_tables(bundle)),
    "Subgroups": lambda bundle: show_all(card.groups(card_tables(bundle))),
    "Other patients": external.show,
    "Method": about.method,
}
tabs.show_open(views, "card_tab", bundle)
