"""The controls that correct a reading. Each shows what is in force, and changes one part of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from lungrisk.errors import Remedy
from lungrisk.patients.reading import ColumnReading
from lungrisk.patients.reading.codes import CODES
from lungrisk.patients.reading.proposal import Open
from lungrisk.patients.reading.reading import CODINGS, KEEP, UNCLEAR, UNKNOWN
from lungrisk.patients.reading.roles import Number
from lungrisk.patients.reading.vocabulary import IDENTIFIER
from lungrisk.patients.values import as_number
from lungrisk.ui.shell import plain
from lungrisk.ui.uploads.overview import answer_label, role_labels, value_label, values_of
from lungrisk.ui.uploads.upload import Upload

_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac_roman": "Western (Mac)",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
#: For each hint: its name in `Hints`, its label, and its options in words.
_HINTS: dict[Remedy, tuple[str, str, Mapping[str, str]]] = {
    remedy: (name, label, {coding: words.format(*coding.split("/")) for coding in CODINGS})
    for remedy, name, label, words in [
        (Remedy.CODES, "coding", "Answer codes", "{} is no, {} is yes"),
        (Remedy.SEX_CODES, "sex_coding", "Sex codes", "{} is female, {} is male"),
    ]
} | {Remedy.DATE_ORDER: ("date_order", "Dates", {"dmy": "Day first", "mdy": "Month first"})}
_MOST_ASKED = 6
_WIDTH = 240


def _key(upload: Upload, name: str) -> str:
    return f"reading_{upload.identity}_{upload.revision}_{name}"


def _select(
    upload: Upload,
    name: str,
    label: str,
    options: Mapping[str, str],
    current: str | None,
    apply: Callable[[Any], None],
) -> None:
    key = _key(upload, name)
    st.selectbox(
        plain(label),
        options,
        list(options).index(current) if current is not None and current in options else None,
        options.__getitem__,
        key,
        on_change=lambda: apply(st.session_state[key]),
        placeholder="Choose",
        width=_WIDTH,
    )


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def sheet(upload: Upload, place: str) -> None:
    assert upload.book
    names = {name: name for name in upload.book.tops}
    current = upload.sheet.name if upload.sheet else None
    # Another sheet has other columns.
    _select(
        upload,
        f"{place}_sheet",
        "The sheet with the patients",
        names,
        current,
        lambda name: upload.correct(replace(upload.given, sheet=name, header_row=None, columns={})),
    )


def layout(upload: Upload) -> None:
    row_key, day_key = _key(upload, "header_row"), _key(upload, "on")
    with _row():
        if upload.book and len(upload.book.tops) > 1:
            sheet(upload, "panel")
        st.number_input(
            "Header row",
            min_value=1,
            value=upload.given.header_row or (upload.sheet.header_rows[-1] if upload.sheet else None),
            key=row_key,
            on_change=lambda: upload.correct(
                replace(upload.given, header_row=st.session_state[row_key], columns={})
            ),
            width=150,
        )
        if not upload.book or "" in upload.book.tops:
            _select(
                upload,
                "encoding",
                "Alphabet, if names look wrong",
                _ENCODINGS,
                upload.given.encoding,
                lambda name: upload.correct(replace(upload.given, encoding=name)),
            )
        st.date_input(
            "Count ages on",
            upload.hints.on,
            key=day_key,
            help="For dates of birth and quit dates.",
            on_change=lambda: upload.correct(
                hints=replace(upload.hints, on=st.session_state[day_key] or upload.hints.on)
            ),
            width=150,
        )


def _hint(upload: Upload, remedy: Remedy, place: str, suffix: str = "") -> None:
    name, label, options = _HINTS[remedy]
    _select(
        upload,
        f"{place}_{name}",
        label + suffix,
        options,
        getattr(upload.hints, name),
        lambda choice: upload.correct(hints=replace(upload.hints, **{name: choice})),
    )


def codings(upload: Upload) -> None:
    """The answers already given for the whole file, so that they can be changed."""
    with _row():
        for remedy, (name, _, _) in _HINTS.items():
            if getattr(upload.hints, name):
                _hint(upload, remedy, "panel")
        if upload.hints.positive is not None:
            positive(upload, "panel")


def _role(upload: Upload, header: str, place: str) -> None:
    assert upload.proposal
    _select(
        upload,
        f"{place}_role_{header}",
        f"Read {value_label(header)} as",
        role_labels(upload),
        upload.proposal.reading.columns[header].role,
        lambda role: upload.correct(upload.given.with_role(header, role or KEEP)),
    )


def _answer(upload: Upload, header: str, value: str, current: str | None, place: str) -> None:
    assert upload.proposal
    how = upload.proposal.reading.columns[header]
    role = upload.vocabulary.roles[str(how.role)]
    as_written = (
        [value] if isinstance(role, Number) and as_number(value) is not None and role.takes(value) else []
    )
    answers = [*role.choices, *as_written, *filter(None, [current]), UNKNOWN, UNCLEAR]

    def apply(answer: str | None) -> None:
        # The column's other codes are kept as they were proposed.
        upload.correct(upload.given.with_values(header, {**how.values, value: answer or UNCLEAR}))

    label = f"In {value_label(header)}, {value_label(value)} means"
    _select(upload, f"{place}_{header}_{value}", label, {a: answer_label(a) for a in answers}, current, apply)


def _holder(upload: Upload, role: str) -> str | None:
    assert upload.proposal
    return next((header for header, how in upload.proposal.reading.columns.items() if how.role == role), None)


def _one_column(upload: Upload, role: str, label: str, place: str, none: str | None = None) -> None:
    """A role that only one column has. The column that had it is then only kept."""
    assert upload.proposal
    current = _holder(upload, role)

    def apply(header: str | None) -> None:
        columns = dict(upload.given.columns) | ({current: ColumnReading(KEEP)} if current else {})
        columns |= {header: ColumnReading(role)} if header else {}
        hints = upload.hints if role == IDENTIFIER else replace(upload.hints, positive=None)
        upload.correct(replace(upload.given, columns=columns), hints)

    options = ({"": none} if none else {}) | {header: header for header in upload.proposal.reading.columns}
    _select(upload, f"{place}_{role}", label, options, current or "", apply)


def outcome(upload: Upload, place: str) -> None:
    _one_column(upload, upload.vocabulary.outcome.name, "Outcome", place)


def identifier(upload: Upload, place: str) -> None:
    _one_column(upload, IDENTIFIER, "Patient identifier", place, "None: each row is a patient")


def positive(upload: Upload, place: str) -> None:
    if header := _holder(upload, upload.vocabulary.outcome.name):
        values = [entry for entry in values_of(upload, header) if entry[0]]
        _select(
            upload,
            f"{place}_positive",
            "The value that means cancer",
            {value: f"{value_label(value)} ({rows:,})" for value, rows, _ in values},
            next((value for value, _, answer in values if answer == "yes"), None),
            lambda value: upload.correct(hints=replace(upload.hints, positive=value)),
        )


def settle(upload: Upload, question: Open, place: str) -> None:
    """The controls that answer one question."""
    assert upload.proposal
    columns, headers = upload.proposal.reading.columns, question.headers[:_MOST_ASKED]
    if question.remedy == Remedy.COLUMN and not headers:
        st.markdown(
            "Say which row is the header, and what each column holds, under **How the file is read**."
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        if question.remedy == Remedy.OUTCOME:
            outcome(upload, place)
        if question.remedy == Remedy.OUTCOME_CODES:
            positive(upload, place)
        if question.remedy in _HINTS:
            _hint(upload, question.remedy, place, ", for all of these" if len(question.headers) > 1 else "")
        for header in headers if question.remedy == Remedy.COLUMN else ():
            if header in columns:
                _role(upload, header, place)
            st.button(
                "Only keep it" if header in columns else "Go on without it",
                _key(upload, f"{place}_keep_{header}"),
                on_click=upload.correct,
                args=(upload.given.with_role(header, KEEP),),
            )
        for header in headers if question.remedy == Remedy.VALUE else ():
            for value, _, _ in values_of(upload, header):
                if value in CODES:
                    _answer(upload, header, value, columns[header].values.get(value), place)
    if question.remedy == Remedy.CODES and len(question.headers) > 1:
        st.markdown("If the columns differ, set each one's values under **How the file is read**.")


def column(upload: Upload) -> None:
    """Any column's field, and any one of its values."""
    assert upload.proposal
    columns = upload.proposal.reading.columns
    with _row():
        header = st.selectbox(
            "Correct a column",
            columns,
            None,
            key=f"column_{upload.identity}",
            placeholder="Choose",
            width=_WIDTH,
        )
        if header is None:
            return
        _role(upload, header, "panel")
        if columns[header].role not in upload.vocabulary.roles:
            return
        values = {value: (rows, answer) for value, rows, answer in values_of(upload, header)}
        value = st.selectbox(
            "Value",
            sorted(values, key=lambda value: -values[value][0]),
            None,
            lambda value: f"{value_label(value)} ({values[value][0]:,})",
            f"value_{upload.identity}_{header}",
            placeholder="Choose",
            width=_WIDTH,
        )
        if value is not None:
            _answer(upload, header, value, values[value][1], "panel")
