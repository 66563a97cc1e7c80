"""`lungrisk explain`."""

from argparse import Namespace

from lungrisk.cli.output import write_tables
from lungrisk.research.card import card_of, members_of
from lungrisk.research.explanations import explanations_of
from lungrisk.scoring.bundle import load_bundle


def run(arguments: Namespace) -> None:
    bundle = load_bundle()
    tables = explanations_of(bundle).all_tables() | card_of(bundle).all_tables("honest")
    write_tables(tables | {"members": members_of(bundle)}, arguments.out)
    print(f"Wrote the explanations and the card of model {bundle.version} to {arguments.out}.")
