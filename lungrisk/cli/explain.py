"""`lungrisk explain`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.research.card import card_of, members_of
from lungrisk.research.explanations import explanations_of
from lungrisk.scoring.bundle import load_bundle


def run(arguments: Namespace) -> None:
    bundle, out = load_bundle(), OutFolder(arguments.out, "explain", "shap.csv")
    out.prepare(with_tables=True)
    tables = explanations_of(bundle).all_tables() | card_of(bundle).all_tables("honest")
    out.write_tables(tables | {"members": members_of(bundle)})
    print(f"Wrote the explanations and the card of model {bundle.version} to {arguments.out}.")
