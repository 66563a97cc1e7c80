"""The reports of the county study and of the CT study."""

from lungrisk.archive import Archive
from lungrisk.county.models import PROTOCOLS as COUNTY_PROTOCOLS
from lungrisk.ct.results import audit_summary, grouping
from lungrisk.ct.settings import PROTOCOLS as CT_PROTOCOLS
from lungrisk.ct.settings import label_of
from lungrisk.exhibits import county, ct, shared
from lungrisk.prose import spoken
from lungrisk.reports.report import Report

_POINTERS = {"20b": "See Table 1.", "23a": "See the tables under each protocol."}


def county_report(study: Archive) -> Report:
    meta, settings = study.meta, study.meta["settings"]
    methods = {
        "5a": f"The data are a table of US counties, with SHA-256 {meta['data_sha256'][:12]}.",
        "10": f"There are {meta['counties']:,} counties, with no missing value.",
        "8a": "The outcome is the age-adjusted death rate from lung and bronchus cancer.",
        "9b": f"The predictors are: {'; '.join(county.FACTOR_LABELS.values())}.",
        "12c": f"The models are: {'; '.join(meta['labels'].values())}. A random search of {settings['sub_models']} "
        "candidates and a non-negative linear meta-learner use cross-validation within the training counties.",
        "12a": f"The honest protocol holds out whole states in five folds. The paper’s averages {settings['splits']} random "
        f"70/15/15 splits, with {settings['folds']} folds in each, and is optimistic. The seed is {settings['seed']}.",
        "12e": "R², MAE and RMSE are given with 95% bootstrap intervals over states.",
    }
    sections = {
        "The data": [
            shared.table_one(study.table("table_one")),
            county.hot_spots(study),
            county.associations(study),
        ]
    }
    sections |= {title: county.performance(study, protocol) for protocol, title in COUNTY_PROTOCOLS.items()}
    sections["The stack"] = [
        county.predicted(study),
        *county.importance(study),
        county.bias_and_variance(study),
    ]
    return Report("County mortality", [county.CAVEAT], methods, _POINTERS, sections, meta["versions"])


def ct_report(study: Archive) -> Report:
    """It has no slice, and names no file."""
    meta, settings = study.meta, study.meta["settings"]
    training = (
        f"fine-tuned for {settings['epochs']} epochs"
        if settings["fine_tune"]
        else "frozen, each under a logistic head"
    )
    methods = {
        "5a": f"The data are CT slices, with SHA-256 {meta['data_sha256'][:12]}.",
        "10": f"There are {study.table('classes')['files'].sum():,} files.",
        "8a": f"The classes are {spoken(meta['classes'])}.",
        "7": "Slices are made grey and square, at each backbone’s own input size.",
        "12c": f"The backbones are {spoken(list(map(label_of, study.table('costs')['model'])))}, {training}. Up to "
        "three of the best form an ensemble, whose weights are optimised without the test slices.",
        "12a": f"{grouping(study)} It drops copies, and has five folds. The paper’s tests on the "
        f"data set’s own split. The seed is {settings['seed']}.",
        "12e": "Accuracy, precision, recall, F1 and AUC are given with 95% bootstrap intervals over groups of slices.",
    }
    sections = {
        "The data": ct.audit(study),
        "Accuracy": [ct.accuracy(study), ct.widening(study), *ct.backbones(study)],
    }
    sections |= {
        title: [*ct.results(study, protocol), *ct.one_model(study, "fpa", protocol)[:2]]
        for protocol, title in CT_PROTOCOLS.items()
    }
    return Report(
        "CT slices", [ct.CAVEAT, audit_summary(study)], methods, _POINTERS, sections, meta["versions"]
    )
