"""`lungrisk train`."""

from argparse import Namespace

from lungrisk.cli.output import working_towards
from lungrisk.learning.stack import train_stack
from lungrisk.patients.cohort import survey


def run(arguments: Namespace) -> None:
    with working_towards(arguments.out) as progress:
        bundle = train_stack(survey(), arguments.seed, progress=progress).bundle
    bundle.save(arguments.out)
    print(f"Wrote model {bundle.version} to {arguments.out}.")
