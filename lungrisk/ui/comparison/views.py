"""The comparison page's tabs. Each has only the controls that change it, and they share their choices."""

from collections.abc import Callable, Sequence

import streamlit as st

from lungrisk.exhibits.comparison import differences, models, ranking
from lungrisk.exhibits.comparison.view import View, usual_model
from lungrisk.learning.metrics import BEST_AT_ONE, METRICS
from lungrisk.learning.models import SELECTED
from lungrisk.research import contrasts
from lungrisk.research.export import default_reference
from lungrisk.research.run import Run
from lungrisk.ui.charts import Row, in_columns, show, show_all
from lungrisk.ui.comparison import patient
from lungrisk.ui.controls import pick

_PROTOCOLS = {"honest": "Honest", "split_first": "Optimistic: split first", "paper": "Optimistic: paper’s"}


def _protocol(run: Run) -> str:
    return pick("Protocol", run.settings.protocols, "protocol", _PROTOCOLS.__getitem__, width=200)


def _variant(run: Run) -> str:
    return pick("Variant", run.settings.variants, "variant", str.capitalize, width=130)


def _metric(names: Sequence[str]) -> str:
    return pick("Metric", names, "metric", METRICS.__getitem__, "auc", width=140)


def _model(run: Run, among: Sequence[str]) -> str:
    return pick("Model", among, "model", run.labels.__getitem__, usual_model(run), width=230)


def _models(view: View, key: str, usual: list[str]) -> list[str]:
    every = view.evaluation.models
    labels = view.run.labels.__getitem__
    chosen = st.multiselect(
        "Models", every, usual, labels, key, label_visibility="collapsed", persist_state="session", width=620
    )
    return chosen or usual


def _variants(run: Run) -> None:
    with Row() as row:
        metric, protocol = _metric(run.metric_names), _protocol(run)
    show_all(ranking.variants(run, protocol, metric), row)
    with Row() as row:
        view = View(run, protocol, _variant(run))
    show(ranking.leaderboard(view, metric), row)


def _leakage(run: Run) -> None:
    with Row() as row:
        model = _model(run, run.models)
    show_all(ranking.leakage(run, model), row)


def answers_in_words(run: Run) -> None:
    if answers := contrasts.answers(run):
        for column, (question, lines) in zip(st.columns(len(answers), border=True), answers, strict=True):
            column.subheader(question, anchor=False)
            column.markdown("\n\n".join(lines))


def _answers(run: Run) -> None:
    if not contrasts.answers(run):
        st.info(
            "This needs the honest protocol on the actual variant, with a stack and a baseline or with SMOTE."
        )
        return
    answers_in_words(run)
    show_all(differences.gains(run))
    if "smote" in run.archive.tables:
        with Row() as row:
            model = pick("Model", run.models, "calibrated_model", run.labels.__getitem__, "lr", width=230)
        show_all(differences.smote(run, model), row)


def _significance(run: Run) -> None:
    with Row() as row:
        view = View(run, _protocol(run), _variant(run))
        metric = _metric([name for name in run.metric_names if name not in BEST_AT_ONE])
        first = default_reference(view.evaluation)
        reference = pick(
            "Compare with", view.evaluation.models, "reference", run.labels.__getitem__, first, width=190
        )
    if not (tests := differences.significance(view, reference, metric)):
        st.info("This needs at least two models, and two folds with both outcomes.")
        return
    show_all(tests, row)
    with Row() as row:
        chosen = _models(view, "diversity_models", view.some_models([learner.name for learner in SELECTED]))
    show_all(differences.diversity(view, chosen), row)


def _one_model(run: Run) -> None:
    with Row() as row:
        view = View(run, _protocol(run), _variant(run))
        metric, model = _metric(run.metric_names), _model(run, view.evaluation.models)
    show(models.folds(view, model, metric), row)
    in_columns(models.confusion(view, model), *models.learning(view, model, metric))
    with Row() as row:
        chosen = _models(view, "curves_models", view.some_models())
    show_all(models.curves(view, chosen), row)
    show_all([models.choices(view, model), models.fold_summary(view)])


def _patients(run: Run) -> None:
    if run.cohort and run.is_survey:
        with Row() as row:
            model, variant = _model(run, run.models), _variant(run)
        patient.show(run, model, variant, row)
    show_all(models.data(run))
    with Row() as row:
        variant = pick("Variant", run.settings.variants, "columns_variant", str.capitalize, width=130)
    show_all([models.columns(run, variant), models.settings(run)], row)


VIEWS: dict[str, Callable[[Run], None]] = {
    "Variants": _variants,
    "Leakage": _leakage,
    "Answers": _answers,
    "Significance": _significance,
    "One model": _one_model,
    "Patients and set-up": _patients,
}
