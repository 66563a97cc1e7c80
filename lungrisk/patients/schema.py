"""What a table of patients can hold. Forms, readers, models and reports derive from a schema."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

#: The group of a site's own columns.
OWN = "For your model"
#: The level into which a site's rare levels are pooled.
OTHER = "other"
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Feature:
    name: str
    label: str
    help: str
    group: str
    #: Every answer is held as a number: 1 for yes and for male, and a category's position in `levels`.
    kind: Literal["yes_no", "sex", "number", "category"] = "yes_no"
    #: Other headers under which files hold it, comma-separated. The name and the label always match.
    spellings: str = ""
    #: The lowest and highest number accepted.
    limits: tuple[float, float] = (0, 1)
    #: Words for the whole numbers from the lowest limit upwards, where the number is a level.
    levels: tuple[str, ...] = ()
    #: For each of a category's levels, a regular expression for the ways in which it is written, in lower case.
    level_spellings: tuple[str, ...] = ()
    #: Whether it counts things, and so takes whole numbers only.
    is_count: bool = False
    #: A regular expression for the unit that a file may write after the number.
    unit: str = ""
    #: Numbers within the limits that are likelier to be a code for "missing" than a real value.
    implausible: tuple[float, ...] = ()
    #: For a question that the advice rests on, a regular expression that finds it named in any lower-case words.
    cue: str = ""
    #: 1 if a higher value never lowers the risk, -1 if it never raises it, and 0 if a model may learn either.
    direction: int = 0
    #: The same for each of a category's levels. One marked 1 never has a lower risk than one marked -1.
    level_directions: tuple[int, ...] = ()
    #: Whether a comma in its numbers separates thousands. Otherwise it is a decimal one. None where that is not known.
    groups_thousands: bool | None = False

    @property
    def is_continuous(self) -> bool:
        return self.kind == "number" and not self.levels

    @property
    def is_whole(self) -> bool:
        return self.is_count or bool(self.levels)

    @property
    def choices(self) -> tuple[str, ...]:
        """The words for its values from the lowest limit upwards; none for a continuous one."""
        return {"yes_no": ("no", "yes"), "sex": ("female", "male")}.get(self.kind, self.levels)

    def level_named(self, text: str) -> str | None:
        """The level that lower-case text spells."""
        patterns = self.level_spellings or [re.escape(level.lower()) for level in self.levels]
        return next(
            (level for level, p in zip(self.levels, patterns, strict=True) if re.fullmatch(p, text)), None
        )

    def in_words(self, value: float) -> str:
        if math.isnan(value):
            return "unknown"
        if self.is_continuous:
            return f"{value:g}"
        choice = self.choices[int(value - self.limits[0])]
        return choice.lower() if self.kind == "number" else choice

    def labelled(self, value: float) -> str:
        return f"{self.label}: {self.in_words(value)}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        parts: dict[str, Any] = {n: tuple(v) if isinstance(v, list) else v for n, v in stored.items()}
        return cls(**parts)


#: Features by name.
Schema = Mapping[str, Feature]
