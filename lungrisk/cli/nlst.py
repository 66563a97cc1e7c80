"""`lungrisk nlst`."""

from argparse import Namespace

from lungrisk import paths
from lungrisk.cohorts.nlst import SOURCE, nodule_cohort, table_files
from lungrisk.errors import LungRiskError
from lungrisk.files import check_writable, replacing, same_file


def run(arguments: Namespace) -> None:
    out, folder = arguments.out, arguments.data or paths.data_folder("nlst")
    if not folder:
        raise LungRiskError(f"Name the folder that holds the trial's tables. They are published at {SOURCE}.")
    check_writable(out)
    if same_file(out, table_files(folder).values()) or out.suffix.lower() != ".csv":
        raise LungRiskError("Choose another -o: a .csv file that is not one of the trial's tables.")
    cohort = nodule_cohort(folder)
    with replacing(out) as file:
        cohort.to_csv(file, index=False, lineterminator="\n")
    cases = (cohort["lung_cancer"] == "yes").sum()
    print(
        f"Wrote {len(cohort):,} scans of {cohort['id'].nunique():,} people, {cases:,} with cancer, to {out}."
    )
