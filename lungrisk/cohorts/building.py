"""A file with outcomes, as a cohort to train on or to compare models on."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lungrisk.cohorts import audit
from lungrisk.cohorts.columns import Unusable, feature_of
from lungrisk.cohorts.identifiers import patient_numbers, unnamed_identifier
from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.questions import QUESTIONS
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.patient_file import read_feature
from lungrisk.patients.reading.reading import KEEP
from lungrisk.patients.schema import Feature
from lungrisk.patients.smoking import with_implied_zeros
from lungrisk.patients.survey import its_questions_among, the_survey_or
from lungrisk.scoring.published import PUBLISHED

MOST_ROWS = 1_000_000
MOST_FEATURES = 200
ALL = "all"
#: A published model joins the stack if it gives a figure for this share of the cohort.
_COVERED = 0.5
_KINDS = {("number",): "numbers", ("yes_no", "sex"): "one of two answers", ("category",): "categories"}


@dataclass(frozen=True)
class Design:
    """What the researcher has chosen. Features go by their column's header or their field's name."""

    #: `ALL`, or some features. None for the survey's fifteen if they are all there, and else every known field.
    features: tuple[str, ...] | str | None = None
    directions: Mapping[str, int] = field(default_factory=dict)
    #: The features to use although the audit would leave them out.
    trusted: tuple[str, ...] = ()
    #: The columns whose numbers are codes for categories.
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Prepared:
    cohort: Cohort
    #: The outcome's column.
    outcome: str
    #: The `row`, `reason` and `outcome` of each of the file's rows that cannot be used.
    left_out: pd.DataFrame
    #: By name, why each column that is not a feature is not; and apart, those that the audit left out.
    unused: dict[str, str]
    findings: dict[str, str]
    #: By feature, how many cells were not understood, and so count as blank.
    bad_cells: dict[str, int]
    #: The column that was found to be the patient identifier, where none was chosen.
    found_identifier: str | None

    @property
    def identifier_note(self) -> str:
        name = self.found_identifier
        return f"Rows with the same {name} look like one patient's, so they share a fold." if name else ""

    @property
    def bad_cells_note(self) -> str:
        counts = ", ".join(f"{name} ({count:,})" for name, count in self.bad_cells.items())
        return (
            counts
            and f"Cells that were not understood, or hold a code such as 999, count as blank: {counts}."
        )

    @property
    def notes(self) -> list[str]:
        cohort = self.cohort
        patients = len(np.unique(cohort.groups))
        whose = f" of {patients:,} patients" if patients < len(cohort) and not cohort.is_survey else ""
        notes = [
            f"Of {len(cohort):,} rows{whose}, {cohort.y.sum():,} have lung cancer.",
            *(
                f"Features that are {words}: {', '.join(names)}."
                for kinds, words in _KINDS.items()
                if (names := [feature.name for feature in cohort.features if feature.kind in kinds])
            ),
            self.identifier_note,
            self.bad_cells_note,
            left_out_note(self.left_out, len(cohort)),
            *(f"The audit left out {name}: {reason}." for name, reason in self.findings.items()),
        ]
        for reason in dict.fromkeys(self.unused.values()):
            notes.append(
                f"Not a feature, as {reason}: {', '.join(n for n, r in self.unused.items() if r == reason)}."
            )
        return list(filter(None, notes))


def left_out_note(left_out: pd.DataFrame, used: int) -> str:
    if left_out.empty:
        return ""
    row, reason, _ = left_out.iloc[0]
    cases = f", {count:,} of them with cancer" if (count := (left_out["outcome"] == 1).sum()) else ""
    return f"Left out {len(left_out):,} of {len(left_out) + used:,} rows{cases}. The first is row {row}: {reason}."


def reasons_to_leave_out(file: PatientFile) -> np.ndarray:
    """For each row, why it has no usable outcome, or ""."""
    assert file.outcomes, "the file was not read for its outcome"
    if len(file) > MOST_ROWS:
        raise LungRiskError(
            f"The cohort has {len(file):,} rows, and the limit is {MOST_ROWS:,}. Use a random sample."
        )
    reasons = np.where(file.sheet.faults != "", file.sheet.faults, file.outcomes.problems)
    reasons[np.isnan(file.outcomes.values) & (reasons == "")] = "the outcome is unknown"
    return reasons


def left_out_rows(file: PatientFile, reasons: np.ndarray) -> pd.DataFrame:
    assert file.outcomes
    columns = {"row": file.sheet.cells.index, "reason": reasons, "outcome": file.outcomes.values}
    left_out = pd.DataFrame({name: column[reasons != ""] for name, column in columns.items()})
    if len(left_out) == len(file):
        raise LungRiskError(f"No row can be used. {left_out_note(left_out, 0)}")
    return left_out


def candidates(file: PatientFile) -> dict[str, str | None]:
    """By name, what could be a feature: the fields that the file answers, then its own columns with their headers."""
    fields = [name for name in QUESTIONS if not np.isnan(file.answers[name]).all()]
    found: dict[str, str | None] = dict.fromkeys(fields)
    for header, how in file.reading.columns.items():
        role = file.vocabulary.roles.get(how.role or "")
        gives_no_bmi = role is not None and role.yields_to == "bmi" and "bmi" not in fields
        if how.role in (None, KEEP) or gives_no_bmi:
            found[f"{header} (own)" if header in {*QUESTIONS, *PUBLISHED} else header] = header
    return found


def _named(file: PatientFile, wanted: Iterable[str]) -> list[str]:
    """The features that these headers, or names of fields, stand for. A smoking status is two."""
    offered, found = candidates(file), []
    by_header = {header: name for name, header in offered.items() if header}
    for each in wanted:
        role = file.vocabulary.roles.get(getattr(file.reading.columns.get(each), "role", None) or "")
        names = [by_header[each]] if each in by_header else role.fields if role else [each]
        if not (names := [name for name in names if name in offered]):
            raise LungRiskError(
                f"{each!r} is not a column that can be a feature. Choose from {', '.join(offered)}."
            )
        found += names
    return list(dict.fromkeys(found))


def chosen_features(file: PatientFile, design: Design) -> list[str]:
    offered = candidates(file)
    if design.features == ALL:
        return [n for n, header in offered.items() if not header or file.reading.columns[header].role != KEEP]
    if design.features:
        return _named(file, design.features)
    fields = [name for name, header in offered.items() if not header]
    return its_questions_among(fields) or fields


def _columns(
    file: PatientFile, names: list[str], categories: set[str], unused: dict[str, str]
) -> Iterator[tuple[Feature, np.ndarray, np.ndarray]]:
    """Each usable feature, with its values and its rows that were not understood."""
    offered, answers = candidates(file), with_implied_zeros(file.answers)
    for name in names:
        if (header := offered[name]) is None:
            yield QUESTIONS[name], answers[name], file.has_bad_cell([name])
            continue
        try:
            feature = feature_of(name, header, file.sheet.cells[header], name in categories)
        except Unusable as reason:
            unused[name] = str(reason)
        else:
            yield feature, *read_feature(file.sheet, header, feature)


def prepare_cohort(file: PatientFile, design: Design | None = None) -> Prepared:
    """A blank, or a cell that was not understood, leaves out no row."""
    design, reasons, offered = design or Design(), reasons_to_leave_out(file), candidates(file)
    assert file.outcomes
    left_out, rows = left_out_rows(file, reasons), reasons == ""
    y, names = file.outcomes.values[rows].astype(int), chosen_features(file, design)
    if len(names) > MOST_FEATURES:
        raise LungRiskError(
            f"There are {len(names)} features, and the limit is {MOST_FEATURES}. Choose fewer."
        )
    directions = {name: sign for each, sign in design.directions.items() for name in _named(file, [each])}
    trusted, categories = set(_named(file, design.trusted)), set(_named(file, design.categories))

    unused = {name: "it was not chosen" for name in offered if name not in names}
    features, findings, bad_cells = list[Feature](), dict[str, str](), dict[str, int]()
    X = np.empty((len(y), len(names)), order="F")
    for feature, values, bad in _columns(file, names, categories, unused):
        values = values[rows].astype(float)
        if feature.name not in trusted and (reason := audit.finding(feature, values, y)):
            findings[feature.name] = reason
        elif np.isnan(values).all() or np.nanmin(values) == np.nanmax(values):
            unused[feature.name] = "it has only one value"
        else:
            if feature.kind == "category" and directions.get(feature.name):
                raise LungRiskError(f"{feature.name} is a category, so it has no direction.")
            X[:, len(features)] = values
            features.append(replace(feature, direction=directions.get(feature.name, feature.direction)))
            bad_cells |= {feature.name: int(bad[rows].sum())} if bad[rows].any() else {}
    if not features:
        why = "".join(f" {name}: {reason}." for name, reason in list((findings | unused).items())[:5])
        raise LungRiskError(f"There is no feature to learn from.{why}", Remedy.FEATURES)
    X, found = X[:, : len(features)], None
    if (patients := patient_numbers(file, rows)) is None:
        own = {name: header for name, header in offered.items() if header and name not in trusted}
        found, patients = unnamed_identifier(file, rows, own, features, X, y)
        if found in (kept := [feature.name for feature in features]):
            findings[found] = "it looks like an identifier"
            X = np.delete(X, kept.index(found), axis=1)
            del features[kept.index(found)]
    cohort = Cohort(X, y, tuple(features), patients, _published(features, X))
    outcome = next(h for h, how in file.reading.columns.items() if how.role == file.vocabulary.outcome.name)
    return Prepared(
        cohort if directions else the_survey_or(cohort), outcome, left_out, unused, findings, bad_cells, found
    )


def _published(features: list[Feature], X: np.ndarray) -> dict[str, np.ndarray]:
    answers, found = {feature.name: values for feature, values in zip(features, X.T, strict=True)}, {}
    directions = {feature.name: feature.direction for feature in features}
    for name, formula in PUBLISHED.items():
        # A direction that the user has set must hold in every member.
        agrees = all(directions.get(f.name, 0) in (0, f.direction) for f in formula.features)
        if agrees and formula.has_inputs(answers):
            log_odds = formula.log_odds(answers)
            if np.isfinite(log_odds).mean() >= _COVERED and np.nanstd(log_odds) > 0:
                found[name] = log_odds
    return found
