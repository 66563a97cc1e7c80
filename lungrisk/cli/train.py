"""`lungrisk train`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import progress_shown
from lungrisk.cli.reading import training_cohort
from lungrisk.prose import unmarked
from lungrisk.reports.models import bundle_report
from lungrisk.research.bundle_card import card_tables
from lungrisk.research.training import build_bundle
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.bundle import FILE_NAME, KIND, load_bundle


def run(arguments: Namespace) -> None:
    cohort, outcome = training_cohort(arguments.cohort, arguments)
    out = OutFolder(arguments.out, "train", FILE_NAME, [arguments.cohort, arguments.reading])
    out.prepare((FILE_NAME, KIND))
    earlier = load_bundle(out.path) if (out.path / FILE_NAME).exists() else None
    with progress_shown() as progress:
        bundle = build_bundle(cohort, outcome, arguments.seed, arguments.paper_models, progress)
    if earlier and (copy := out.keep_a_copy(FILE_NAME, earlier.version, bundle.archive)):
        print(f"The earlier model is kept as {copy}.")
    out.save(FILE_NAME, bundle.archive)
    if not arguments.archive_only:
        out.write(bundle_report(bundle), {})
    print(*map(unmarked, verdicts(card_tables(bundle))), sep="\n")
    print(f"Wrote model {bundle.version} to {arguments.out}.")
