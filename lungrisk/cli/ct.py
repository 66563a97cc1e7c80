"""`lungrisk ct`."""

from argparse import Namespace

from lungrisk import extras
from lungrisk.cli.folder import OutFolder
from lungrisk.cli.output import given, progress_shown, tell
from lungrisk.cli.study import write_study
from lungrisk.ct.results import FILE_NAME, KIND, audit_summary
from lungrisk.ct.settings import Settings
from lungrisk.ct.slices import find_folder
from lungrisk.errors import LungRiskError
from lungrisk.reports.studies import ct_report


def run(arguments: Namespace) -> None:
    extras.require("deep")
    settings, folder = Settings(**given(arguments, Settings)), arguments.data or find_folder()
    if not folder and not arguments.download:
        raise LungRiskError(
            "There are no slices. Pass a folder or --download, or put ct/ under LUNGRISK_DATA."
        )
    from lungrisk.ct.study import run_study

    out, with_tables = (
        OutFolder(arguments.out, "ct", FILE_NAME, [folder, arguments.patients]),
        not arguments.archive_only,
    )
    out.prepare((FILE_NAME, KIND), with_tables)
    with progress_shown() as progress:
        study = run_study(folder, settings, arguments.fresh, arguments.patients, progress)
    tell(*study.meta["notes"])
    write_study(
        study,
        out,
        FILE_NAME,
        ct_report(study) if with_tables else None,
        "accuracy",
        f"The paper protocol is optimistic. {audit_summary(study)}",
    )
