"""`lungrisk compare`."""

from argparse import Namespace

from lungrisk.archive import pack
from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import given, progress_shown, tell
from lungrisk.cli.reading import training_cohort
from lungrisk.research import tables
from lungrisk.research.comparison import compare
from lungrisk.research.export import all_tables
from lungrisk.research.patient_explanation import explain_patient
from lungrisk.research.run import FILE_NAME, KIND, Run
from lungrisk.research.settings import PROTOCOLS, Settings


def run(arguments: Namespace) -> None:
    protocols = tuple(PROTOCOLS) if arguments.protocol == "all" else (arguments.protocol,)
    settings = Settings(**given(arguments, Settings), protocols=protocols)
    cohort = training_cohort(arguments.data, arguments)
    out = OutFolder(arguments.out, "compare", FILE_NAME, [arguments.data, arguments.reading])
    out.prepare((FILE_NAME, KIND), not arguments.archive_only)
    saved = arguments.out / FILE_NAME
    earlier = Run.load(saved) if saved.exists() and not arguments.fresh else None
    with progress_shown() as progress:
        result = compare(settings, cohort, earlier, progress)
        out.save(FILE_NAME, result.archive)
        if arguments.explain:
            model = "stacking" if "stacking" in settings.models else settings.models[0]
            explained = explain_patient(result, model, settings.variants[0], arguments.explain, progress)
            result.archive.tables.update(pack({"patient_explanation": explained}))
            out.save(FILE_NAME, result.archive)
    if not arguments.archive_only:
        out.write_tables(all_tables(result))

    for failure in result.table("failures").itertuples():
        tell(f"{failure.model} on {failure.variant}: {failure.reason}")
    for protocol, variant in result.evaluations:
        board = tables.leaderboard(result, protocol, variant)[["model", "accuracy", "mcc", "auc", "brier"]]
        print(f"\n{PROTOCOLS[protocol]}, {variant}\n{board.to_string(index=False, float_format='%.3f')}")
    print(f"\nMade {result.archive.meta['fits_made']:,} fits. Wrote to {arguments.out}.")
