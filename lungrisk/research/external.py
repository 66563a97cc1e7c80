"""How a bundle, a published formula or a column of predictions does on a labelled file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, pack, versions
from lungrisk.cohorts import describing
from lungrisk.cohorts.building import left_out_note, left_out_rows, reasons_to_leave_out
from lungrisk.cohorts.columns import Unusable, feature_of
from lungrisk.cohorts.identifiers import patient_numbers
from lungrisk.errors import LungRiskError
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.patient_file import read_feature
from lungrisk.patients.schema import Feature
from lungrisk.research.card import AGE, PREDICTION, Card, CardTables
from lungrisk.research.subgroups import by_feature, usual_subgroups
from lungrisk.scoring.bundle import VALIDATION_KIND, Bundle, TableBundle
from lungrisk.scoring.model import RiskModel
from lungrisk.scoring.published import PUBLISHED

#: A column of probabilities may hold this many different values above 1, such as 99 for "missing".
_MOST_STRAYS = 2
_FEWEST = 5


@dataclass(frozen=True)
class Request:
    #: A published model's name or a column's header. None for the bundle's model.
    prediction: str | None = None
    #: Headers or fields. None for sex and age.
    subgroups: Sequence[str] | None = None
    #: A probability. None for the subject's own.
    threshold: float | None = None


class _Subject(NamedTuple):
    name: str
    #: What a validation is stored as being of, and the same as it is said in a sentence.
    identity: str
    words: str
    predictions: np.ndarray
    #: For each row, why it has no prediction.
    reasons: np.ndarray
    threshold: float
    note: str = ""


@dataclass(frozen=True, eq=False)
class External:
    tables: CardTables
    meta: dict
    #: The `row`, `reason` and `outcome` of each that could not be used.
    left_out: pd.DataFrame
    #: The file's rows that repeat a row of the survey in every answer.
    repeats: pd.DataFrame
    notes: list[str]
    table_one: pd.DataFrame

    def archive(self, name: str, note: str) -> Archive:
        """The figures alone, with no patient's row, to be stored beside the bundle."""
        tables = pack(self.tables.by_name() | {"table_one": self.table_one})
        return Archive(VALIDATION_KIND, {"name": name, "note": note} | self.meta, tables=tables)


def _of_model(model: RiskModel, identity: str, words: str, file: PatientFile) -> _Subject:
    predictions, in_doubt = model.predict(file.answers), file.has_bad_cell(model.names)
    no_figure = f"{words} gives no figure: it is for {model.population}, with its inputs answered"
    reasons = np.where(in_doubt, file.faults, np.where(np.isnan(predictions), no_figure, "").astype(object))
    return _Subject(model.name, identity, words, predictions, reasons, model.threshold)


def _of_column(header: str, file: PatientFile) -> _Subject:
    values, _ = read_feature(
        file.sheet, header, Feature(header, header, "", "", "number", limits=(0, 100), unit="%")
    )
    if np.isnan(values).all():
        raise LungRiskError(f"The column {header!r} holds no probabilities, from 0 to 1 or from 0 to 100.")
    in_percent = len(np.unique(values[values > 1])) > _MOST_STRAYS or bool(
        file.sheet.cells[header].astype("str").str.contains("%").any()
    )
    values = values / 100 if in_percent else np.where(values > 1, np.nan, values)
    reasons = np.where(np.isnan(values), f"{header} is blank or is no probability", "").astype(object)
    note = f"{header} is read as per cent." if in_percent else ""
    return _Subject(
        PREDICTION,
        f"column {header}",
        f"the column {header}",
        values,
        reasons,
        float(np.nanmean(values)),
        note,
    )


def _subject(bundle: Bundle, file: PatientFile, wanted: str | None) -> _Subject:
    if wanted is None:
        return _of_model(
            bundle.model, bundle.version, "the model" if bundle.model.is_probability else "the score", file
        )
    if wanted in file.sheet.cells:
        return _of_column(wanted, file)
    if wanted in PUBLISHED:
        return _of_model(PUBLISHED[wanted], wanted, PUBLISHED[wanted].label.replace("The", "the"), file)
    raise LungRiskError(
        f"There is no column {wanted!r}. Name a column of predictions, or {' or '.join(PUBLISHED)}."
    )


def _subgroups(file: PatientFile, wanted: Sequence[str] | None) -> dict[str, np.ndarray]:
    if wanted is None:
        return usual_subgroups(file.answers)
    groups, schema = dict[str, np.ndarray](), file.vocabulary.schema
    for name in wanted:
        field = getattr(file.reading.columns.get(name), "role", name)
        if field in schema:
            groups |= by_feature(schema[field], file.answers[field])
        elif name in file.sheet.cells:
            try:
                feature = feature_of(name, name, file.sheet.cells[name])
            except Unusable as reason:
                raise LungRiskError(f"The column {name!r} gives no subgroups: {reason}.") from None
            groups |= by_feature(feature, read_feature(file.sheet, name, feature)[0])
        else:
            raise LungRiskError(f"There is no column {name!r} to make subgroups of.")
    return groups


def validate(bundle: Bundle, file: PatientFile, request: Request | None = None) -> External:
    request, reasons = request or Request(), reasons_to_leave_out(file)
    assert file.outcomes
    subject = _subject(bundle, file, request.prediction)
    reasons = np.where(reasons != "", reasons, subject.reasons)
    left_out, rows = left_out_rows(file, reasons), reasons == ""
    y, answers = file.outcomes.values[rows].astype(int), file.patients.take(rows).answers
    if (counts := np.bincount(y, minlength=2)).min() < _FEWEST:
        raise LungRiskError(
            f"Validation needs at least {_FEWEST} people with lung cancer and {_FEWEST} without, "
            f"and there are {counts[1]} and {counts[0]}. {left_out_note(left_out, len(y))}".strip()
        )
    answered = [name for name, values in answers.items() if not np.isnan(values).all()]
    numbers = patient_numbers(file, rows)
    groups = np.arange(len(y)) if numbers is None else numbers
    scores = {subject.name: subject.predictions[rows]}
    thresholds = {subject.name: subject.threshold, "prevalence": 1.0}
    notes = [
        f"Of {len(y):,} rows, {y.sum():,} have lung cancer.",
        left_out_note(left_out, len(y)),
        subject.note,
    ]
    for name, formula in PUBLISHED.items():
        if name != subject.name and formula.has_inputs(answered):
            risks, thresholds[name] = formula.predict(answers), formula.threshold
            if np.bincount(y[has := ~np.isnan(risks)], minlength=2).min() >= _FEWEST:
                scores[name] = risks
                if not has.all():
                    notes.append(
                        f"The figures for {formula.label} are of the {has.sum():,} rows that have its inputs."
                    )
    is_own = request.prediction is None
    is_table = is_own and isinstance(bundle, TableBundle)
    scores |= {"always_cancer": np.ones(len(y))} if is_table else {}
    scores["prevalence"] = np.full(len(y), y.mean())
    if request.threshold is not None:
        thresholds = dict.fromkeys(scores, request.threshold)

    card = Card(
        y,
        {name: values[None] for name, values in scores.items()},
        groups,
        thresholds,
        bundle.score(bundle.model.matrix(answers)).band[None] if is_table else None,
        {name: chosen[rows] for name, chosen in _subgroups(file, request.subgroups).items()},
        {} if np.isnan(answers["age"]).any() else {AGE: answers["age"]},
    )
    tables = card.tables("external")
    repeats = np.empty(0, int)
    if is_table and isinstance(bundle, TableBundle) and bundle.cohort.is_survey:
        repeats = file.sheet.cells.index[rows][bundle.model.repeats(bundle.model.matrix(answers))].to_numpy()
        notes.append(_repeats_note(repeats, len(y)))
    inputs = bundle.model.completed(answers)
    own = Cohort(np.column_stack([inputs[name] for name in bundle.model.names]), y, bundle.model.features)

    def auc(model: str) -> float | None:
        return (
            tables.metric("auc", model)["value"].item() if model in {*card.scores, *card.rankings} else None
        )

    meta = {
        "model": subject.identity,
        "subject": subject.words,
        "people": len(np.unique(groups)),
        "rows": len(y),
        "is_training_data": is_own and own.fingerprint == bundle.archive.meta["data_sha256"],
        "cases": int(y.sum()),
        "answered": [name for name in bundle.model.names if name in answered],
        "repeats": len(repeats),
        "left_out": len(left_out),
        "threshold": thresholds[subject.name],
        "versions": versions(),
        "auc": auc(subject.name),
        "age_auc": auc(AGE),
        "chance_auc": auc("chance"),
        "mean_score": 100 * float(scores[subject.name].mean()),
    }
    notes += bundle.model.misfits(answers) if is_own else []
    if is_table and (absent := [name for name in bundle.model.names if name not in answered]):
        notes.append(f"The file never answers {', '.join(absent)}.")
    features = tuple(file.vocabulary.schema[name] for name in answered)
    described = Cohort(np.array([answers[name] for name in answered]).reshape(-1, len(y)).T, y, features)
    first = describing.table_one(described, describing.FEWEST_SHOWN)
    return External(tables, meta, left_out, pd.DataFrame({"row": repeats}), list(filter(None, notes)), first)


def _repeats_note(repeats: np.ndarray, people: int) -> str:
    if not len(repeats):
        return ""
    rows = ", ".join(map(str, repeats[:8])) + (", …" if len(repeats) > 8 else "")
    return (
        f"{len(repeats):,} of {people:,} rows repeat a row of the training survey in every answer (rows {rows}). "
        "If they are the same people, the figures are too high."
    )
