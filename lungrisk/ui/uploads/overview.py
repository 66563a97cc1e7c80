"""Each column's field, and each distinct value's answer with its count."""

from collections import Counter
from html import escape

import streamlit as st

from lungrisk.patients.reading.column import Column
from lungrisk.patients.reading.reading import KEEP, UNCLEAR, UNKNOWN
from lungrisk.patients.reading.roles import Number
from lungrisk.patients.reading.vocabulary import IDENTIFIER
from lungrisk.ui.shell import plain
from lungrisk.ui.uploads.upload import Upload

#: Of a column's distinct texts, the commonest so many can be seen and corrected.
MOST_VALUES = 3000
_MOST_SHOWN = 8
_STYLE = """<style>
.reading { width: 100%; border-collapse: collapse; font-size: .9rem; overflow-wrap: anywhere }
.reading :is(th, td) { text-align: left; vertical-align: top; padding: .25rem .75rem .25rem 0; border-bottom: 1px solid #7D889444 }
.reading th { min-width: 6rem }
</style>"""


def role_labels(upload: Upload) -> dict[str, str]:
    roles = {name: role.label for name, role in upload.vocabulary.roles.items()}
    return {KEEP: "Only keep", IDENTIFIER: "Patient identifier"} | roles


def value_label(value: str) -> str:
    return f"“{value[:60]}”" if value else "blank"


def answer_label(answer: str) -> str:
    return "not understood" if answer == UNCLEAR else answer.replace("_", " ")


def values_of(upload: Upload, header: str) -> list[tuple[str, int, str]]:
    """A read column's values, each with its rows and its answer. Those not understood come first."""
    assert upload.sheet and upload.proposal
    how = upload.proposal.reading.columns[header]
    role, counts = upload.vocabulary.roles[str(how.role)], Counter[str]()
    for text, rows in Column.of(upload.sheet.cells[header]).counts(MOST_VALUES).items():
        counts.update(dict.fromkeys(role.items(text), rows))
    values = [(value, rows, role.answer(value, how, upload.hints.on)) for value, rows in counts.most_common()]
    return sorted(values, key=lambda entry: entry[2] != UNCLEAR)


def _summary(upload: Upload, header: str, role: str | None) -> str:
    assert upload.sheet
    if role not in upload.vocabulary.roles:
        return escape(
            ", ".join(value_label(text) for text in upload.sheet.cells[header].head(50).unique()[:3])
        )
    values, parts = values_of(upload, header), []
    if isinstance(upload.vocabulary.roles[role], Number):
        numbers = [float(answer) for _, _, answer in values if answer not in (UNCLEAR, UNKNOWN)]
        parts = [f"{min(numbers):.4g} to {max(numbers):.4g}"] if numbers else []
        values = [entry for entry in values if entry[2] in (UNCLEAR, UNKNOWN)]
    for value, rows, answer in values[:_MOST_SHOWN]:
        text = escape(f"{value_label(value)} is {answer_label(answer)} ({rows:,})")
        parts.append(f"<b>{text}</b>" if answer == UNCLEAR else text)
    return "; ".join(parts) + (
        f"; and {len(values) - _MOST_SHOWN:,} more" if len(values) > _MOST_SHOWN else ""
    )


def show(upload: Upload) -> None:
    assert upload.sheet and upload.proposal
    sheet = upload.sheet
    rows = " and ".join(map(str, sheet.header_rows))
    st.markdown(
        plain(
            f"From {sheet.description}: the header is row {rows}, and {len(sheet.cells):,} rows are patients."
        )
    )
    body = "".join(
        f'<tr><th scope="row">{escape(header)}</th><td>{escape(role_labels(upload).get(how.role or "", "Not read"))}</td>'
        f"<td>{_summary(upload, header, how.role)}</td></tr>"
        for header, how in upload.proposal.reading.columns.items()
    )
    head = "<tr><th>Column</th><th>Read as</th><th>Values (rows)</th></tr>"
    st.html(f'{_STYLE}<table class="reading"><thead>{head}</thead><tbody>{body}</tbody></table>')
