"""What a table of patients can hold. Forms, readers and reports derive from a schema."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Feature:
    name: str
    label: str
    help: str
    group: str
    kind: Literal["yes_no", "sex", "number"] = "yes_no"
    #: Other headers under which files hold it, comma-separated. The name and the label always match.
    spellings: str = ""
    #: The lowest and highest number accepted.
    limits: tuple[float, float] = (0, 1)
    #: Words for the whole numbers from the lowest limit upwards, where the number is a level.
    levels: tuple[str, ...] = ()
    #: A regular expression for the unit that a file may write after the number.
    unit: str = ""
    #: Numbers within the limits that are likelier to be a code for "missing" than a real value.
    implausible: tuple[float, ...] = ()
    #: For a question that the advice rests on, a regular expression that finds it named in any lower-case words.
    cue: str = ""


#: Features by name.
Schema = Mapping[str, Feature]
