"""An assessment as plain text, to paste into notes."""

from lungrisk.clinical.records.record import Record


def notes(record: Record) -> str:
    blocks = [[f"Lung cancer assessment, {record.byline}", *record.subject]]
    blocks += [[f"{section.heading}:", *section.lead, *section.lines] for section in record.sections]
    return "\n\n".join(map("\n".join, blocks)) + "\n"
