"""`lungrisk compare`."""

from argparse import Namespace
from dataclasses import replace

from lungrisk.archive import pack
from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import given, progress_shown, tell
from lungrisk.cli.reading import training_cohort
from lungrisk.errors import LungRiskError
from lungrisk.prose import unmarked
from lungrisk.reports.comparison import comparison_report
from lungrisk.research import contrasts, tables
from lungrisk.research.comparison import compare
from lungrisk.research.export import all_tables
from lungrisk.research.patient_explanation import explain_patient
from lungrisk.research.run import FILE_NAME, KIND, Run
from lungrisk.research.settings import PROTOCOLS, Settings, default_models


def run(arguments: Namespace) -> None:
    if arguments.explain and arguments.without_rows:
        raise LungRiskError("--explain saves one patient's row, so it cannot go with --without-rows.")
    if arguments.draws and arguments.tuning != "random":
        raise LungRiskError("--draws is the size of a random search, so it needs --tuning random.")
    if arguments.test_percent and arguments.protocol == "honest":
        raise LungRiskError(
            "The honest protocol has folds and no split, so --split needs another --protocol."
        )
    protocols = tuple(PROTOCOLS) if arguments.protocol == "all" else (arguments.protocol,)
    settings = Settings(**given(arguments, Settings), protocols=protocols)
    cohort, _ = training_cohort(arguments.data, arguments)
    settings = replace(settings, models=arguments.models or default_models(cohort.is_survey))
    out = OutFolder(arguments.out, "compare", FILE_NAME, [arguments.data, arguments.reading])
    out.prepare((FILE_NAME, KIND), not arguments.archive_only)
    saved = arguments.out / FILE_NAME
    earlier = Run.load(saved) if saved.exists() and not arguments.fresh else None
    with progress_shown() as progress:
        result = compare(settings, cohort, earlier, progress)
        out.save(FILE_NAME, (result.without_rows() if arguments.without_rows else result).archive)
        if arguments.explain:
            model = "stacking" if "stacking" in settings.models else settings.models[0]
            explained = explain_patient(
                result, cohort, model, settings.variants[0], arguments.explain, progress
            )
            result.archive.tables.update(pack({"patient_explanation": explained}))
            out.save(FILE_NAME, result.archive)
    if not arguments.archive_only:
        out.write(comparison_report(result), all_tables(result))

    for failure in result.table_if_any("failures").itertuples():
        tell(f"{failure.model} on {failure.variant}: {failure.reason}")
    shown = (
        ["accuracy", "mcc", "auc", "brier"]
        if cohort.is_survey
        else ["auc", "average_precision", "log_loss", "recall", "specificity"]
    )
    for protocol, variant in result.evaluations:
        board = tables.leaderboard(result, protocol, variant)[["model", *shown]]
        print(f"\n{PROTOCOLS[protocol]}, {variant}\n{board.to_string(index=False, float_format='%.3f')}")
    for question, lines in contrasts.answers(result):
        print(f"\n{question}", *map(unmarked, lines), sep="\n")
    print(f"\nMade {result.archive.meta['fits_made']:,} fits. Wrote to {arguments.out}.")
