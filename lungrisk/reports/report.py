"""What a report holds. Every text is plain, and may be a user's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lungrisk.exhibits.exhibit import Exhibit

#: The TRIPOD+AI items (Collins and colleagues, BMJ 2024;385:e078378) that a run can answer, in our own words.
TRIPOD = {
    "5a": "Where the data are from",
    "7": "How they were prepared",
    "8a": "The outcome",
    "9b": "The predictors",
    "10": "The study’s size",
    "11": "Missing data",
    "12a": "How the data were split",
    "12c": "The model, its tuning and its internal validation",
    "12e": "Measures of performance",
    "13": "Class imbalance",
    "15": "The model’s output and threshold",
    "18f": "The code",
    "20b": "The participants",
    "22": "The model in full",
    "23a": "Performance",
}


@dataclass(frozen=True)
class Report:
    title: str
    #: The findings and the warnings, a paragraph each.
    summary: Sequence[str]
    #: By TRIPOD+AI item, the sentences of the methods paragraph.
    methods: Mapping[str, str]
    #: The answers to other items, which point elsewhere.
    answers: Mapping[str, str]
    sections: Mapping[str, Sequence[Exhibit]]
    versions: Mapping[str, str]
