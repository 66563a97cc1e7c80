"""Proposing how to read a sheet. What the file does not settle becomes a question to the user."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.nodules import SMALLEST_MM
from lungrisk.patients.reading import codes, dates, words
from lungrisk.patients.reading.column import Column
from lungrisk.patients.reading.headers import QUALIFIERS, Header, is_identifier, simplified, tokens
from lungrisk.patients.reading.layout import Sheet
from lungrisk.patients.reading.reading import KEEP, UNCLEAR, UNKNOWN, ColumnReading, Hints, Reading
from lungrisk.patients.reading.roles import Choice, Number, Role, age_from_birth
from lungrisk.patients.reading.vocabulary import IDENTIFIER, Vocabulary
from lungrisk.patients.schema import OWN
from lungrisk.patients.survey import survey_headers
from lungrisk.patients.values import as_number

#: A column's role and codes are judged on this many of its commonest texts.
_SAMPLE = 300
#: A prefix this short is a code for a form or a section, as in "dem_age".
_ABBREVIATION = 3
#: Under all of these, 1 is no and 2 is yes, as in the survey itself.
_SURVEY_HEADERS = [simplified(header) for header in survey_headers()]


class Open(NamedTuple):
    """Something that only the user can settle."""

    message: str
    remedy: Remedy
    headers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Proposal:
    #: With an entry for every column.
    reading: Reading
    #: Until these are answered the file is not read.
    questions: list[Open] = field(default_factory=list)
    #: The file can be read without these.
    warnings: list[Open] = field(default_factory=list)

    def settled(self) -> Reading:
        if self.questions:
            raise LungRiskError(self.questions[0].message, self.questions[0].remedy)
        return self.reading


def propose(
    sheet: Sheet, given: Reading, hints: Hints, vocabulary: Vocabulary, needs_outcome: bool = False
) -> Proposal:
    """Whatever `given` says stands, and the rest is found from the sheet."""
    return _Proposer(sheet, given, hints, vocabulary, needs_outcome).proposal()


def _quoted(headers: list[str], most: int = 4) -> str:
    more = f" and {len(headers) - most} more" if len(headers) > most else ""
    return ", ".join(repr(header[:40]) for header in headers[:most]) + more


class _Proposer:
    def __init__(
        self, sheet: Sheet, given: Reading, hints: Hints, vocabulary: Vocabulary, needs_outcome: bool
    ) -> None:
        self.sheet, self.given, self.hints, self.vocabulary = sheet, given, hints, vocabulary
        self.roles, self.needs_outcome = vocabulary.roles, needs_outcome
        self.columns: dict[str, ColumnReading] = {}
        self.questions: list[Open] = []
        self.warnings: list[Open] = []
        self.counts = cache(lambda header: Column.of(sheet.cells[header]).counts(_SAMPLE))

    def proposal(self) -> Proposal:
        self._check_what_was_given()
        self._find_roles()
        self._check_roles()
        self._find_codes()
        for header, role in self._read():
            if isinstance(role, Number):
                self._look_at_numbers(header, role)
        self._check_answers()
        return Proposal(replace(self.given, columns=self.columns), self.questions, self.warnings)

    def _read(self) -> list[tuple[str, Role]]:
        return [(header, self.roles[c.role]) for header, c in self.columns.items() if c.role in self.roles]

    def _matters(self, role: Role) -> bool:
        return self.needs_outcome or role.name != self.vocabulary.outcome.name

    def _check_what_was_given(self) -> None:
        for header, column in self.given.columns.items():
            if column.role not in (None, KEEP, IDENTIFIER, *self.roles):
                raise LungRiskError(f"Unknown field {column.role!r}. Choose from {', '.join(self.roles)}.")
            if header not in self.sheet.cells and column.role not in (KEEP, IDENTIFIER):
                message = (
                    f"The file has no column {header!r}. Its columns start {_quoted(list(self.sheet.cells))}."
                )
                self.questions.append(Open(message, Remedy.COLUMN, (header,)))

    def _check_answers(self) -> None:
        for header, role in self._read():
            for answer in filter(None, [*self.columns[header].values.values(), self.columns[header].ticked]):
                if not role.takes(answer):
                    options = (
                        ", ".join([*role.choices, UNKNOWN])
                        if role.choices
                        else f"{role.expected}, or unknown"
                    )
                    raise LungRiskError(f"{answer!r} is not an answer for {header!r}. It takes {options}.")

    def _find_roles(self) -> None:
        firm = set()
        names_a_nodule = any(re.search("nodul|lesion", header, re.IGNORECASE) for header in self.sheet.cells)
        for header in self.sheet.cells:
            given = self.given.columns.get(header, ColumnReading())
            found = given if given.role else self._from_header(header)
            found = found if found.role or not names_a_nodule else self._of_the_nodule(header)
            values = {words.tidy(value): answer for value, answer in given.values.items()}
            self.columns[header] = replace(found, values=values)
            if given.role or self.vocabulary.spellings.exact(Header.of(header).question) == found.role:
                firm.add(header)
        # Unticked, a column for "no" says nothing, so it needs one for "yes" beside it.
        ticked = {(column.role, column.ticked) for column in self.columns.values()}
        for header, column in self.columns.items():
            if column.ticked in ("no", "never") and not any(
                r == column.role and t not in (None, column.ticked) for r, t in ticked
            ):
                self.columns[header] = self.given.columns.get(header, ColumnReading())
        # "Age at diagnosis" and a date of birth are only kept beside "Age".
        firm_roles = {self.columns[header].role for header in firm}
        present = {column.role for column in self.columns.values()}
        given_roles = {column.role for column in self.given.columns.values()}
        for header, role in self._read():
            # The outcome that the user names comes before one that only has the usual header.
            if role.name == self.vocabulary.outcome.name and role.name in given_roles:
                firm -= {header} - self.given.columns.keys()
            is_spare = header not in firm and role.name in firm_roles and not self._combines(role)
            if (is_spare or role.yields_to in firm_roles - {None}) and not self.given.columns.get(
                header, ColumnReading()
            ).role:
                self.columns[header] = ColumnReading()
        unread = [header for header, column in self.columns.items() if column.role is None]
        if IDENTIFIER not in present:
            for header in filter(is_identifier, unread):
                if not self.vocabulary.named_in(" ".join(tokens(header))):
                    self.columns[header] = ColumnReading(IDENTIFIER)
                    break

    def _combines(self, role: Role) -> bool:
        """Whether several columns may have this role. Where they disagree, the row is in doubt."""
        return not isinstance(role, Number) and role.name != self.vocabulary.outcome.name

    def _from_header(self, header: str) -> ColumnReading:
        spellings, parts = self.vocabulary.spellings, Header.of(header)
        if (own := spellings.exact(header)) in self.vocabulary.schema and self.vocabulary.schema[
            str(own)
        ].group == OWN:
            return ColumnReading(own)
        if re.search(r"___\d+$", header):  # REDCap's raw export does not say which choice a number is.
            return ColumnReading()
        status = words.smoking_status(words.tidy(header)) if "smok" in header.lower() else None
        if "smoking" in self.roles and status in ("former", "never"):
            return ColumnReading("smoking", ticked=status)
        if parts.choice and (name := spellings.with_prefix(parts.question)):
            role, choice = self.roles[name], words.tidy(parts.choice)
            if isinstance(role, Choice) and (answer := role.choose(choice)):
                return ColumnReading(name, ticked=answer)
        text = f"{parts.question} {parts.choice or ''}"
        if name := spellings.exact(header) or spellings.exact(text):
            # In a cohort, "alcohol" in units is a column of the site's own, and not our question.
            is_minor = (
                name in self.vocabulary.schema
                and not self.vocabulary.behind_the_advice([name])
                and name != "age"
            )
            if self.needs_outcome and is_minor and not self._fits(header, self.roles[name]):
                return ColumnReading()
            if name == "weight" and not self._fits(header, self.roles[name]):
                message = f"The column {header!r} has no unit, so it gives no BMI. It can be read as weight_kg or weight_lb."
                if not self.vocabulary.roles_named(self.sheet.cells) & {"bmi"}:
                    self.warnings.append(Open(message, Remedy.COLUMN, (header,)))
                return ColumnReading()
            return ColumnReading(name)
        # A checklist's own name says nothing, unless it is about someone else or another time.
        is_checklist = spellings.with_prefix(parts.question) in (None, "symptoms")
        if parts.choice and is_checklist and not QUALIFIERS.intersection(tokens(parts.question)):
            text = parts.choice
        name = spellings.with_prefix(text)
        # "Cancer pathway" is not the outcome, nor "lung age" the age.
        is_own = name in self.vocabulary.schema and self.vocabulary.schema[str(name)].group == OWN
        if not name or name == self.vocabulary.outcome.name or is_own:
            return ColumnReading()
        role = self.roles[name]
        if isinstance(role, Number) and not spellings.with_prefix(text, _ABBREVIATION):
            return ColumnReading()
        others = set(self.vocabulary.named_in(" ".join(tokens(text)))) - {
            *role.fields,
            "coughing",
            "ever_smoked",
        }
        return ColumnReading(name) if not others and self._fits(header, role) else ColumnReading()

    def _of_the_nodule(self, header: str) -> ColumnReading:
        """Beside a column on a nodule, "Density" and "Size (mm)" are the nodule's. "Number" may be anything."""
        role = self.roles.get(self.vocabulary.spellings.exact(f"nodule {header}") or "")
        if (
            role is None
            or role.name == "nodule"
            or (isinstance(role, Number) and not {"mm", "cm"} & set(tokens(header)))
        ):
            return ColumnReading()
        is_coded = isinstance(role, Choice) and codes.codes_in(self.counts(header), role)
        return ColumnReading(role.name) if not is_coded and self._fits(header, role) else ColumnReading()

    def _fits(self, header: str, role: Role) -> bool:
        """Whether the role understands most of the column. A header with extra words needs that support."""
        understood = unclear = 0
        for value, count in self.counts(header).items():
            answers = {role.answer(item, ColumnReading(), self.hints.on) for item in role.items(value)}
            is_code = isinstance(role, Choice) and (
                value in {*codes.CODES, *words.MARKS} or self._is_own_name(value, role)
            )
            understood += count * bool(is_code or answers - {UNKNOWN, UNCLEAR})
            unclear += count * (not is_code and answers == {UNCLEAR})
        return understood >= unclear

    def _is_own_name(self, value: str, role: Role) -> bool:
        """A column of coded terms says "Haemoptysis" for yes."""
        return (
            list(role.choices) == ["no", "yes"]
            and self.vocabulary.spellings.exact(value) == role.name
            and "?" not in value
        )

    def _check_roles(self) -> None:
        headers: dict[str, list[str]] = {}
        for header, role in self._read():
            if not self._combines(role) and self._matters(role):
                headers.setdefault(role.fields[0], []).append(header)
        for name, rivals in headers.items():
            if len(rivals) > 1:
                message = f"The columns {_quoted(rivals)} all look like {name}, and only one can be read."
                self.questions.append(Open(message, Remedy.COLUMN, tuple(rivals)))
        fields = {name for _, role in self._read() for name in role.fields}
        asked = fields & self.vocabulary.schema.keys() - {"age", "sex"}
        if self.vocabulary.is_clinical and not self.needs_outcome and ("age" not in fields or not asked):
            lacking = "no column is the age" if "age" not in fields else "no column is one of the questions"
            message = (
                f"This does not look like a patient file: {lacking}. Its header, in row {self.sheet.header_rows[0]}, "
                f"starts {_quoted(list(self.sheet.cells), 8)}."
            )
            self.questions.append(Open(message, Remedy.COLUMN))
        if self.needs_outcome and (outcome := self.vocabulary.outcome.name) not in fields:
            self.questions.append(
                Open(f"There is no outcome column, such as one named {outcome}.", Remedy.OUTCOME)
            )

    def _find_codes(self) -> None:
        coded = {
            h: role for h, role in self._read() if isinstance(role, Choice) and not self.columns[h].ticked
        }
        present = {header: codes.codes_in(self.counts(header), role) for header, role in coded.items()}
        answers = [
            header for header, role in coded.items() if self._remedy(role) == Remedy.CODES and present[header]
        ]
        all_zero_and_one = any(codes.is_zero_and_one(self.counts(h)) for h in answers) and not any(
            "2" in present[h] for h in answers
        )
        is_survey = set(_SURVEY_HEADERS[:-1]) <= set(map(simplified, self.sheet.cells))
        still_open: dict[Remedy, list[str]] = {}
        for header, role in coded.items():
            counts, values = self.counts(header), dict(self.columns[header].values)
            if role.name == self.vocabulary.outcome.name and self.hints.positive is not None:
                values = self._outcomes(header) | values
            elif "yes" in role.choices:
                own_names = {value: "yes" for value in counts if self._is_own_name(value, role)}
                values = codes.marks(counts) | own_names | values
            if not codes.CODES & values.keys():
                values = self._codes(header, role, present[header], all_zero_and_one, is_survey) | values
            self.columns[header] = replace(self.columns[header], values=values)
            if present[header] - values.keys() and self._matters(role):
                is_blanket = not codes.CODES & values.keys() and not self._hint(role)
                still_open.setdefault(self._remedy(role) if is_blanket else Remedy.VALUE, []).append(header)
        for header, role in coded.items():
            is_outcome = self.needs_outcome and role.name == self.vocabulary.outcome.name
            if is_outcome and not self.columns[header].values and not self._fits(header, role):
                message = f"The column {header!r} holds {_quoted(list(self.counts(header)))}, and it is not clear which means cancer."
                self.questions.append(Open(message, Remedy.OUTCOME_CODES, (header,)))
        for remedy, headers in still_open.items():
            numbers = sorted(
                {v for h in headers for v in self.counts(h) if as_number(v) is not None}, key=float
            )
            meaning = {Remedy.SEX_CODES: "which sex is which", Remedy.OUTCOME_CODES: "which means cancer"}
            message = (
                f"The {'column' if len(headers) == 1 else 'columns'} {_quoted(headers)} "
                f"{'holds' if len(headers) == 1 else 'hold'} {', '.join(numbers[:6])}, and it is not clear "
                f"{meaning.get(remedy, 'which number means yes')}."
            )
            self.questions.append(Open(message, remedy, tuple(headers)))

    def _outcomes(self, header: str) -> dict[str, str]:
        """The positive value is cancer, and any other that is known is not."""
        counts, positive = self.counts(header), words.tidy(str(self.hints.positive))
        if positive not in counts:
            message = (
                f"No row has {self.hints.positive!r} in {header!r}, which holds {_quoted(list(counts), 6)}."
            )
            self.questions.append(Open(message, Remedy.OUTCOME_CODES, (header,)))
        return {
            v: "yes" if v == positive else "no" for v in counts if v == positive or not words.is_unknown(v)
        }

    def _remedy(self, role: Role) -> Remedy:
        if role.name == self.vocabulary.outcome.name:
            return Remedy.OUTCOME_CODES
        return (
            Remedy.CODES
            if "yes" in role.choices
            else Remedy.SEX_CODES
            if "male" in role.choices
            else Remedy.VALUE
        )

    def _hint(self, role: Role) -> str | None:
        hints = self.hints
        by_remedy = {
            Remedy.CODES: hints.coding,
            Remedy.SEX_CODES: hints.sex_coding,
        }
        return by_remedy.get(self._remedy(role))

    def _codes(
        self, header: str, role: Choice, present: set[str], all_zero_and_one: bool, is_survey: bool
    ) -> dict[str, str]:
        """By the first of these that settles it: the header, the user, the column, and the file's other columns."""
        counts, hint, remedy = self.counts(header), self._hint(role), self._remedy(role)
        if in_header := Header.of(header).codes:
            return codes.stated(in_header, role, present)
        if not present:
            return {}
        is_yes_no = remedy in (Remedy.CODES, Remedy.OUTCOME_CODES)
        settles_itself = is_yes_no and codes.is_zero_and_one(counts) and not self.sheet.has_key
        if hint and not (settles_itself and "0" not in hint):
            coding = hint
        elif settles_itself or (remedy == Remedy.CODES and all_zero_and_one and not self.sheet.has_key):
            coding = "0/1"
        elif is_yes_no and is_survey and simplified(header) in _SURVEY_HEADERS and "0" not in present:
            coding = "1/2"
        else:
            return {}
        values = codes.coded_as(coding, role)
        if values["1"] == "no" and codes.may_be_ticks(counts):
            return {}
        return dict.fromkeys(sorted(present), UNCLEAR) | values

    def _look_at_numbers(self, header: str, role: Number) -> None:
        column = self.columns[header]
        if role.name in ("date_of_birth", "quit_date"):
            self._find_date_order(header, role)
        elif role.name == "nodule_mm" and not self.given.columns.get(header, ColumnReading()).role:
            self._check_unit(header)
        elif 99 < role.feature.limits[1] < math.inf and "99" not in column.values:
            # An age of 99 is possible, but not more often than all of 90 to 98.
            counts = self.counts(header)
            nearby = sum(counts[str(number)] for number in range(90, 99))
            if 99 not in role.feature.implausible and counts["99"] > max(nearby, 2):
                self.columns[header] = replace(column, values={**column.values, "99": UNCLEAR})

    def _check_unit(self, header: str) -> None:
        sizes = sorted(size for value in self.counts(header).elements() if (size := as_number(value)))
        if not sizes or sizes[len(sizes) // 2] >= 2 * SMALLEST_MM:
            return
        # The header may state the unit, or a column of units; a size too small for millimetres outweighs both.
        is_stated = "mm" in tokens(header) or any(
            cells["mm"] + cells["cm"] >= len(sizes) for cells in map(self.counts, self.columns)
        )
        if not is_stated or (len(sizes) > 1 and sizes[0] < SMALLEST_MM):
            message = f"The sizes in {header!r} look like centimetres. It can be read as nodule_cm, or as nodule_mm."
            self.questions.append(Open(message, Remedy.COLUMN, (header,)))

    def _find_date_order(self, header: str, role: Number) -> None:
        column, on = self.columns[header], self.hints.on
        values = Column.of(self.sheet.cells[header]).counts()
        if not (order := self.hints.date_order or column.date_order):
            settling = {
                next(iter(found)) for value in values if len(found := dates.possible(value, on)) == 1
            } - {None}
            order = settling.pop() if len(settling) == 1 else None
        self.columns[header] = replace(column, date_order=order)
        if order or role.name != "date_of_birth":
            return
        for value in values.keys() - column.values.keys():
            ages = {age_from_birth(value, ColumnReading(date_order=either), on) for either in ("dmy", "mdy")}
            if len(ages) > 1:
                message = f"In {header!r}, a date such as {value} gives another age if the month comes first."
                self.questions.append(Open(message, Remedy.DATE_ORDER, (header,)))
                return
