"""`lungrisk county`."""

from argparse import Namespace

from lungrisk.cli.output import given, tell, working_towards, write_study
from lungrisk.county.models import Settings
from lungrisk.county.study import FILE_NAME, run_study
from lungrisk.county.table import FILE_NAME as TABLE_NAME
from lungrisk.county.table import download_table, find_table, read_table
from lungrisk.errors import LungRiskError


def run(arguments: Namespace) -> None:
    settings = Settings(**given(arguments, Settings))
    path = arguments.data or find_table() or (arguments.download and download_table())
    if not path:
        raise LungRiskError(
            f"There is no county table. Pass --download or --data FILE, or put county/{TABLE_NAME} under LUNGRISK_DATA."
        )
    table = read_table(path)
    with working_towards(arguments.out) as progress:
        study = run_study(table, settings, arguments.fresh, progress)
    tell(*study.meta["notes"])
    write_study(
        study,
        FILE_NAME,
        arguments,
        "r2",
        "The paper protocol is optimistic: neighbours of test counties are trained on.",
    )
