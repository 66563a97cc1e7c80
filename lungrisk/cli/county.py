"""`lungrisk county`."""

from argparse import Namespace

from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import given, progress_shown, tell
from lungrisk.cli.study import write_study
from lungrisk.county.models import Settings
from lungrisk.county.study import FILE_NAME, KIND, run_study
from lungrisk.county.table import FILE_NAME as TABLE_NAME
from lungrisk.county.table import download_table, find_table, read_table
from lungrisk.errors import LungRiskError
from lungrisk.reports.studies import county_report


def run(arguments: Namespace) -> None:
    settings = Settings(**given(arguments, Settings))
    path = arguments.data or find_table() or (arguments.download and download_table())
    if not path:
        raise LungRiskError(
            f"There is no county table. Pass --download or --data FILE, or put county/{TABLE_NAME} under LUNGRISK_DATA."
        )
    table = read_table(path)
    out, with_tables = OutFolder(arguments.out, "county", FILE_NAME, [path]), not arguments.archive_only
    out.prepare((FILE_NAME, KIND), with_tables)
    with progress_shown() as progress:
        study = run_study(table, settings, arguments.fresh, progress)
    tell(*study.meta["notes"])
    write_study(
        study,
        out,
        FILE_NAME,
        county_report(study) if with_tables else None,
        "r2",
        "The paper protocol is optimistic: neighbours of test counties are trained on.",
    )
