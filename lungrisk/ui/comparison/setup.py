"""Setting up a comparison, and saving and opening runs. The form starts from the visitor's run that is on show."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from lungrisk import extras
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import BLEND_LABELS, MODELS, model_named
from lungrisk.learning.resampling import VARIANTS
from lungrisk.paths import NODULE_MODELS
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.survey import survey
from lungrisk.research.run import FILE_NAME, Run, shipped_run
from lungrisk.research.settings import (
    DRAW_LIMITS,
    FOLD_LIMITS,
    FOR_OTHERS,
    FOR_THE_SURVEY,
    PROTOCOLS,
    TUNINGS,
    Settings,
    default_models,
)
from lungrisk.ui import cohorts
from lungrisk.ui.cohort import choices
from lungrisk.ui.privacy import file_uploader
from lungrisk.ui.runs import Runs
from lungrisk.ui.shell import errors_shown, script

RUNS = Runs("run")
_ON_OWN_COHORT = "compare_own_cohort"
_QUICK = ("lr", "rf", "voting", "stacking")
_TEST_PERCENTS = (25, 20, 10)
#: From a control's name to its key and its persistence.
Kept = Callable[[str], dict[str, Any]]


def is_own() -> bool:
    return not cohorts.is_nodules() and RUNS.shown is not None


def current_run() -> Run:
    return shipped_run(NODULE_MODELS) if cohorts.is_nodules() else RUNS.result or shipped_run()


def ask_for_own_cohort() -> None:
    """The form opens on it when the page next runs."""
    st.session_state[_ON_OWN_COHORT] = True


def show_buttons() -> None:
    on_own_cohort = st.session_state.pop(_ON_OWN_COHORT, False)
    if st.button("New run", icon=":material/play_arrow:", key="new_run") or on_own_cohort:
        _new_run(on_own_cohort)
    if st.button("Save or open", icon=":material/folder_open:", key="save_or_open"):
        _save_or_open()


def _sources(on_own_cohort: bool) -> tuple[dict[str, Cohort], str | None]:
    """By name, the data that a run can use; and that of the run on show, or None if it is not here."""
    run, sources = current_run(), {f"The survey ({len(survey())} rows)": survey()}
    if own := choices.prepared():
        name = "The invented example" if choices.is_example() else "Your cohort"
        sources[f"{name} ({len(own.cohort):,} rows)"] = own.cohort
        if on_own_cohort:
            return sources, list(sources)[-1]
    shown = (RUNS.data if is_own() else None) or run.cohort
    if shown is None:
        same = (
            name for name, cohort in sources.items() if cohort.fingerprint == run.archive.meta["data_sha256"]
        )
        return sources, next(same, None)
    same = (name for name, cohort in sources.items() if cohort.fingerprint == shown.fingerprint)
    name = next(same, f"The cohort of the run shown ({len(shown):,} rows)")
    return sources | {name: shown}, name


@st.dialog("New run", width="large")
def _new_run(on_own_cohort: bool) -> None:
    run, (sources, first) = current_run(), _sources(on_own_cohort)
    identity = f"{RUNS.shown.token if RUNS.shown and is_own() else cohorts.is_nodules()}_{on_own_cohort}"

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"setup_{name}_{identity}", "persist_state": "session"}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.radio(
            "Data", sources, list(sources).index(first) if first else None, horizontal=True, **kept("data")
        )
        st.page_link(script("cohort"), label="Bring your own cohort", icon=":material/upload:")
    if source is None:
        st.info("The run shown holds no patient’s row. Bring its cohort, or choose other data.")
        return
    cohort = sources[source]
    start = run.settings if is_own() else Settings()
    if not is_own() or cohort.is_survey != run.is_survey:
        start = replace(start, models=(*_QUICK, *(FOR_THE_SURVEY if cohort.is_survey else FOR_OTHERS)))
    st.caption(
        "These are the settings of the run shown."
        if is_own()
        else "These are quick settings, not the shipped run’s."
    )
    what, how = st.columns(2, gap="large")
    with what:
        models = _models(start, cohort.is_survey, kept)
    with how:
        chosen = _protocol(start, models, kept)
    is_fresh = what.toggle("Refit what the shown run has fitted", **kept("fresh"))
    with errors_shown():
        label = f"Run on {source[0].lower()}{source[1:]}"
        if st.button(label, "start", type="primary", icon=":material/play_arrow:", disabled=RUNS.busy):
            for name in models:
                extras.require(model_named(name).needs)
            settings, function = Settings(models, **chosen), "lungrisk.research.comparison:compare"
            title = _title(settings, cohort.is_survey, len(cohort))
            RUNS.start(title, function, settings, cohort, None if is_fresh else run, data=cohort)
            cohorts.leave_nodules()
            st.rerun()
        if RUNS.busy:
            st.markdown("Another of your runs is going. Wait for it, or cancel it.")


def _title(settings: Settings, is_survey: bool, rows: int) -> str:
    models = f"{len(settings.models)} {'model' if len(settings.models) == 1 else 'models'}"
    protocols = "" if settings.protocols == ("honest",) else f", {' + '.join(settings.protocols)}"
    return f"{'Survey' if is_survey else f'{rows:,} rows'}, {models}, {settings.folds} folds{protocols}"


def _label(name: str) -> str:
    return model_named(name).label


def _models(start: Settings, is_survey: bool, kept: Kept) -> tuple[str, ...]:
    if st.toggle("Every model", **kept("all")):
        models = list(default_models(is_survey))
    else:
        options = list(dict.fromkeys([*MODELS, *start.models]))
        models = st.multiselect(
            "Models", options, start.models, _label, wrap=True, **kept(f"models_{is_survey}")
        )
    with st.expander("Compose an ensemble"):
        members = st.multiselect("Members", LEARNERS, None, _label, wrap=True, **kept("members"))
        blend = st.selectbox("Combined by", BLEND_LABELS, 1, BLEND_LABELS.__getitem__, **kept("blend"))
        st.caption("With two or more members, it joins the run.")
    return (*models, f"{blend}:{'+'.join(members)}") if len(members) > 1 else tuple(models)


def _protocol(start: Settings, models: tuple[str, ...], kept: Kept) -> dict[str, Any]:
    """The rest of the settings."""
    variants = st.pills(
        "Variants",
        VARIANTS,
        selection_mode="multi",
        default=start.variants,
        format_func=str.capitalize,
        **kept("variants"),
    )
    protocols = st.multiselect(
        "Protocols", PROTOCOLS, start.protocols, PROTOCOLS.__getitem__, wrap=True, **kept("protocols")
    )
    chosen: dict[str, Any] = {
        "variants": [name for name in VARIANTS if name in variants],
        "protocols": [name for name in PROTOCOLS if name in protocols],
    }
    percents = list(dict.fromkeys([*_TEST_PERCENTS, start.test_percent]))
    with st.container(horizontal=True):
        chosen["folds"] = st.number_input("Folds", *FOLD_LIMITS, start.folds, **kept("folds"))
        chosen["seed"] = st.number_input("Seed", 0, 2**31, start.seed, **kept("seed"))
        chosen["test_percent"] = st.selectbox(
            "Optimistic split",
            percents,
            percents.index(start.test_percent),
            lambda percent: f"{100 - percent}/{percent}",
            disabled=set(protocols) <= {"honest"},
            **kept("split"),
        )
    with st.container(horizontal=True):
        chosen["tuning"] = st.selectbox(
            "Tuning", TUNINGS, list(TUNINGS).index(start.tuning), TUNINGS.__getitem__, **kept("tuning")
        )
        chosen["draws"] = st.number_input(
            "Draws", *DRAW_LIMITS, start.draws, disabled=chosen["tuning"] != "random", **kept("draws")
        )
        chosen["threshold"] = st.number_input(
            "Threshold",
            0.0001,
            0.9999,
            start.threshold,
            0.01,
            "%.4f",
            help="From here a prediction counts as positive. If blank: one half on the survey, and on another cohort each "
            "fit's mean prediction for its training rows.",
            **kept("threshold"),
        )
    with_curves = st.toggle(
        "Learning curves (about three times as long)", bool(start.curves), **kept("curves")
    )
    return chosen | {"curves": models if with_curves else ()}


@st.dialog("Save or open a run")
def _save_or_open() -> None:
    with errors_shown():
        st.download_button(
            "Save the run shown",
            current_run().archive.to_bytes,
            FILE_NAME,
            "application/zip",
            on_click="ignore",
        )
        if upload := file_uploader("Open a saved run. Any that is going goes on.", "zip"):
            run = Run.load(upload.getvalue())
            RUNS.keep(f"Opened: {_title(run.settings, run.is_survey, run.rows)}", run)
            cohorts.leave_nodules()
            st.rerun()
