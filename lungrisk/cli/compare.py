"""`lungrisk compare`."""

from argparse import Namespace

from lungrisk.archive import pack
from lungrisk.cli.output import given, tell, working_towards, write_tables
from lungrisk.cli.reading import training_cohort
from lungrisk.research import tables
from lungrisk.research.comparison import compare
from lungrisk.research.export import all_tables
from lungrisk.research.patient_explanation import explain_patient
from lungrisk.research.run import FILE_NAME, Run
from lungrisk.research.settings import PROTOCOLS, Settings


def run(arguments: Namespace) -> None:
    protocols = tuple(PROTOCOLS) if arguments.protocol == "all" else (arguments.protocol,)
    settings = Settings(**given(arguments, Settings), protocols=protocols)
    cohort = training_cohort(arguments.data, arguments)
    saved = arguments.out / FILE_NAME
    earlier = Run.load(saved) if saved.exists() and not arguments.fresh else None
    with working_towards(arguments.out) as progress:
        result = compare(settings, cohort, earlier, progress)
        result.archive.save(saved)
        if arguments.explain:
            model = "stacking" if "stacking" in settings.models else settings.models[0]
            explained = explain_patient(result, model, settings.variants[0], arguments.explain, progress)
            result.archive.tables.update(pack({"patient_explanation": explained}))
            result.archive.save(saved)
    if not arguments.archive_only:
        write_tables(
            all_tables(result),
            arguments.out,
            absent=["failures", "learning_curves", "loss_curves", "patient_explanation"],
        )

    for failure in result.table("failures").itertuples():
        tell(f"{failure.model} on {failure.variant}: {failure.reason}")
    for protocol, variant in result.evaluations:
        board = tables.leaderboard(result, protocol, variant)[["model", "accuracy", "mcc", "auc", "brier"]]
        print(f"\n{PROTOCOLS[protocol]}, {variant}\n{board.to_string(index=False, float_format='%.3f')}")
    print(f"\nMade {result.archive.meta['fits_made']:,} fits. Wrote to {arguments.out}.")
