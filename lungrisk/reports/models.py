"""The reports of a bundle, and of a validation."""

from lungrisk.archive import Archive
from lungrisk.cohorts import describing
from lungrisk.exhibits import card, shared, table_model
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.tree_model import TreeExhibits
from lungrisk.prose import spoken, unmarked
from lungrisk.reports.report import Report
from lungrisk.research.bundle_card import card_tables, how_it_was_made, limits, members_of
from lungrisk.research.card import CardTables
from lungrisk.research.explanations import SCORE, explanations_of
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.bundle import Bundle, TableBundle, describe_validation

_MEASURES = (
    "Discrimination, calibration and net benefit are given with 95% bootstrap intervals over patients, overall and "
    "by subgroup."
)
_POINTERS = {"20b": "See Table 1.", "23a": "See Performance."}


def _performance(tables: CardTables, title: str, threshold: float | None) -> list[Exhibit]:
    return [
        card.metrics(tables, title),
        *([] if tables.differences.empty else [card.differences(tables)]),
        card.roc(tables),
        card.calibration(tables),
        card.decision_curve(tables),
        *card.at_threshold(tables, card.usual_threshold(tables, threshold)),
        *card.groups(tables),
    ]


def _data_and_explanations(bundle: Bundle) -> tuple[list[Exhibit], list[Exhibit]]:
    if not isinstance(bundle, TableBundle):
        trees = TreeExhibits(bundle)
        return trees.data(), [
            *trees.beeswarm(),
            *trees.importance(),
            *trees.odds_ratios(),
            *trees.collinearity(),
        ]
    data = [shared.table_one(describing.table_one(bundle.cohort, describing.FEWEST_SHOWN))]
    if "shap" not in bundle.archive.tables:
        return data, []
    found = explanations_of(bundle)
    return data, [
        table_model.shap_summary(found, SCORE),
        *table_model.importance(found, SCORE)[:2],
        *table_model.collinearity(found),
    ]


def bundle_report(bundle: Bundle) -> Report:
    meta, tables, members = bundle.archive.meta, card_tables(bundle), members_of(bundle)
    data, explanations = _data_and_explanations(bundle)
    made = how_it_was_made(bundle)
    methods = {
        "5a": f"The data are a {bundle.noun} with SHA-256 {meta['data_sha256'][:12]}.",
        "10": f"There are {bundle.people:,} rows, {bundle.cases:,} of them with the outcome.",
        "8a": f"The outcome is “{meta.get('outcome', 'lung cancer')}”.",
        "9b": f"The predictors are: {'; '.join(feature.label for feature in bundle.model.features)}.",
        "12c": f"The model is a stack of {spoken([card.MEMBERS[name] for name in members['member']])}, under a logistic "
        f"meta-learner with no negative weight, at seed {meta['seed']}. {' '.join(made.constraints)}",
        "12a": made.validation,
        "11": made.blanks,
        "13": "No rows were resampled.",
        "15": made.threshold,
        "12e": _MEASURES,
    }
    return Report(
        f"Model {bundle.version}",
        [unmarked(" ".join(verdicts(tables))), bundle.external_check, *limits(bundle)],
        methods,
        _POINTERS | {"22": f"Its bundle, model.zip, holds model {bundle.version} whole."},
        {
            "The data": data,
            "Performance": [
                *_performance(tables, "Out of fold", bundle.model.threshold),
                card.members(tables, members),
            ],
            "Explanations": explanations,
        },
        meta["versions"],
    )


def validation_report(archive: Archive) -> Report:
    """An older validation has no Table 1, threshold or versions."""
    meta, first = archive.meta, archive.table_if_any("table_one")
    rows = meta.get("rows", meta["people"])
    methods = {
        "5a": f"The data are {meta['name']}.",
        "10": f"There are {rows:,} rows of {meta['people']:,} people, and {meta['cases']:,} rows have lung cancer.",
        "12a": f"They test {meta.get('subject', 'the score')} ({meta['model']}) as it stands; nothing was refitted.",
        "12e": _MEASURES,
    }
    if "threshold" in meta:
        methods["11"] = f"{meta['left_out']:,} rows were left out, for lack of an outcome or of a prediction."
        methods["15"] = f"A prediction counts as positive from {meta['threshold']:.3g}."
    return Report(
        f"Validation on {meta['name']}",
        [describe_validation(meta), meta["note"]],
        methods,
        {"23a": _POINTERS["23a"]} if first.empty else _POINTERS,
        {
            "The data": [] if first.empty else [shared.table_one(first)],
            "Performance": _performance(
                CardTables.stored_in(archive), "On that cohort", meta.get("threshold")
            ),
        },
        meta.get("versions", {"lungrisk": "0.1.0"}),
    )
