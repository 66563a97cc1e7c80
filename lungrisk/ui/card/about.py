"""The card's tabs on the model itself: what it is for, how well it does, and how it was made."""

import streamlit as st

from lungrisk.exhibits import card
from lungrisk.paths import NODULE_MODELS
from lungrisk.research.bundle_card import card_tables, how_it_was_made, is_nodule_stack, limits, members_of
from lungrisk.research.card import CardTables
from lungrisk.research.run import shipped_run
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.charts import Row, in_columns, show, show_all
from lungrisk.ui.comparison.views import answers_in_words
from lungrisk.ui.controls import pick
from lungrisk.ui.shell import plain

_USE = (
    "For teaching and research on explainable models, by clinicians and researchers. It is shown after guideline advice "
    "and never changes it.\n\n**It is not for** diagnosing or ruling out cancer, choosing who is screened or referred, "
    "anyone under 18, or patients to use on their own."
)
_NODULE_USE = (
    "The chance of lung cancer within about two years, for a heavy smoker of 55 to 74 with a nodule on a screening scan. "
    "It is shown after the guideline’s next step, and never changes it.\n\n**It is not for** never-smokers, ages outside "
    "50 to 80, chance findings, patients with symptoms, or patients to use on their own."
)


def summary(bundle: Bundle) -> None:
    tables, is_nodules = card_tables(bundle), is_nodule_stack(bundle)
    check = (
        "**It has been tested only within its own trial.**" if is_nodules else plain(bundle.external_check)
    )
    st.markdown(f"{' '.join(verdicts(tables))} {check}")
    in_columns(card.roc(tables), card.calibration(tables))
    if is_nodules:
        answers_in_words(shipped_run(NODULE_MODELS))
    show(card.metrics(tables, "Out of fold"))
    use, data = st.columns(2, gap="large")
    use.header("Intended use", anchor=False)
    use.markdown(_NODULE_USE if is_nodules else _USE)
    data.header("The data and its limits", anchor=False)
    data.markdown("\n\n".join(limits(bundle)))


def decisions(tables: CardTables) -> None:
    show(card.decision_curve(tables))
    every = tables.thresholds
    sensitivities = every[every["metric"] == "sensitivity"].set_index("threshold")["value"]

    def words(points: float) -> str:
        return f"From {points:g} in 100: finds {sensitivities[points]:.0%}"

    with Row() as row:
        key = f"threshold_{tables.subject}"
        points = pick(
            "Threshold", sensitivities.index.tolist(), key, words, card.usual_threshold(tables), 260
        )
    show_all(card.at_threshold(tables, points), row)


def method(bundle: Bundle) -> None:
    meta, tables, made = bundle.archive.meta, card_tables(bundle), how_it_was_made(bundle)
    show_all([card.members(tables, members_of(bundle)), card.differences(tables)])
    st.header("How it was made", anchor=False)
    identity = f"Model {bundle.version}, seed {meta['seed']}, data {meta['data_sha256'][:12]}."
    lines = [*made.constraints, made.validation, made.blanks, made.threshold, identity]
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))
    st.caption(", ".join(f"{name} {version}" for name, version in meta["versions"].items()))
