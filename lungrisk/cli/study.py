"""The end of either study's command."""

from lungrisk.archive import Archive
from lungrisk.cli.folder import OutFolder
from lungrisk.reports.report import Report


def write_study(
    study: Archive, folder: OutFolder, name: str, report: Report | None, headline: str, caveat: str
) -> None:
    """Save a study and, with a report, its tables. Print one metric for each model under each protocol."""
    folder.save(name, study)
    if report:
        folder.write(report, {table: study.table(table) for table in study.tables})
    figures = study.table("metrics", metric=headline).pivot(index="model", columns="protocol", values="value")
    print(f"{headline}\n{figures.to_string(float_format='%.3f')}\n{caveat} Wrote to {folder.path}.")
