"""`lungrisk train`."""

from argparse import Namespace

from lungrisk.cli.output import working_towards
from lungrisk.cli.reading import training_cohort
from lungrisk.research.training import build_bundle


def run(arguments: Namespace) -> None:
    cohort = training_cohort(arguments.cohort, arguments)
    with working_towards(arguments.out) as progress:
        bundle = build_bundle(cohort, arguments.seed, arguments.paper_models, progress)
    bundle.save(arguments.out)
    print(f"Wrote model {bundle.version} to {arguments.out}.")
