"""`lungrisk explain`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.reports.models import bundle_report
from lungrisk.research.bundle_card import card_tables, members_of
from lungrisk.research.explanations import explanations_of
from lungrisk.research.tree_tables import TreeExplanations
from lungrisk.scoring.bundle import TableBundle, load_bundle


def run(arguments: Namespace) -> None:
    bundle, out = load_bundle(arguments.model), OutFolder(arguments.out, "explain", "shap.csv")
    out.prepare(with_tables=True)
    if isinstance(bundle, TableBundle):
        explanations = explanations_of(bundle).all_tables()
    else:
        explanations = TreeExplanations.stored_in(bundle.archive).by_name()
    out.write(
        bundle_report(bundle), explanations | card_tables(bundle).by_name() | {"members": members_of(bundle)}
    )
    print(f"Wrote the explanations and the card of model {bundle.version} to {arguments.out}.")
