"""`lungrisk ct`."""

from argparse import Namespace

from lungrisk import extras
from lungrisk.cli.output import given, tell, working_towards, write_study
from lungrisk.ct.results import FILE_NAME, audit_summary
from lungrisk.ct.settings import Settings
from lungrisk.ct.slices import find_folder
from lungrisk.errors import LungRiskError


def run(arguments: Namespace) -> None:
    extras.require("deep")
    settings, folder = Settings(**given(arguments, Settings)), arguments.data or find_folder()
    if not folder and not arguments.download:
        raise LungRiskError(
            "There are no slices. Pass a folder or --download, or put ct/ under LUNGRISK_DATA."
        )
    from lungrisk.ct.study import run_study

    with working_towards(arguments.out) as progress:
        study = run_study(folder, settings, arguments.fresh, progress)
    tell(*study.meta["notes"])
    write_study(
        study, FILE_NAME, arguments, "accuracy", f"Both protocols are optimistic. {audit_summary(study)}"
    )
