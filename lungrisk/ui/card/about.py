"""What a model is for, what it was made from, and how it compares with simpler ones."""

import streamlit as st

from lungrisk.learning.learners import TREE_LEARNERS
from lungrisk.learning.metrics import METRICS
from lungrisk.patients.schema import Feature
from lungrisk.research.bundle_card import card_tables, members_of
from lungrisk.research.card import LABELS
from lungrisk.research.verdicts import verdicts
from lungrisk.scoring.bundle import Bundle, TreeBundle
from lungrisk.ui.card.performance import metrics_table
from lungrisk.ui.charts import table, with_interval
from lungrisk.ui.shell import plain

_SURVEY_LIMITS = (
    "It is a public Kaggle data set (CC0, contributed by staceyinrobert). How its people were recruited, "
    "how the questions were worded and how cancer was confirmed are undocumented, and many rows look like "
    "copies with a new age."
)
_MEMBERS = LABELS | {learner.name: learner.label for learner in TREE_LEARNERS}


def summary(bundle: Bundle) -> None:
    tables = card_tables(bundle)
    with st.container(border=True):
        st.markdown(f"{' '.join(verdicts(tables))} {plain(bundle.external_check)}")
    metrics_table(tables.metrics, "Out of fold")
    use, limits = st.columns(2, gap="large")
    use.header("Intended use", anchor=False)
    use.markdown(
        "For teaching and research on explainable models, by clinicians and researchers. It is shown after "
        "guideline advice and never changes it.\n\n"
        "**It is not for** diagnosing or ruling out cancer, choosing who is screened or referred, anyone "
        "under 18, or patients to use on their own."
    )
    limits.header("The data and its limits", anchor=False)
    made_of = f"{bundle.people:,} rows, of which {bundle.cases:,} ({bundle.cases / bundle.people:.1%}) have lung cancer."
    if isinstance(bundle, TreeBundle):
        meta = bundle.archive.meta
        limits.markdown(
            f"{made_of} They are of {meta['patients']:,} patients, with {meta['events_per_feature']:.1f} events for each "
            "feature or level.\n\nIts risks hold only for patients who are chosen, and followed, as these were. If "
            "cases were sampled more often than others, the risks are too high."
        )
        return
    limits.markdown(
        f"{made_of} {_SURVEY_LIMITS if bundle.noun == 'survey' else ''}\n\n"
        "The score is calibrated to that mix, so it is no one's chance of cancer elsewhere. Ethnicity and "
        "deprivation are not among its inputs, and fairness across them is unknown."
    )


def _levels_marked(feature: Feature, direction: int) -> list[str]:
    return [
        level
        for level, own in zip(feature.levels, feature.level_directions, strict=False)
        if own == direction
    ]


def _how_it_was_made(bundle: Bundle) -> list[str]:
    meta = bundle.archive.meta
    if isinstance(bundle, TreeBundle):
        directions = {
            words: ", ".join(feature.label for feature in bundle.model.features if feature.direction == sign)
            for words, sign in (("never lowers", 1), ("never raises", -1))
        }
        return [
            *(
                plain(f"More of these {words} the risk: {names}.")
                for words, names in directions.items()
                if names
            ),
            *(
                f"{feature.label}: {' or '.join(raising)} never gives a lower risk than {' or '.join(lowering)}."
                for feature in bundle.model.features
                if (raising := _levels_marked(feature, 1)) and (lowering := _levels_marked(feature, -1))
            ),
            f"It is evaluated by {meta['folds']}-fold cross-validation. One patient's rows share a fold, and the filling "
            "of blanks, the members and their weights see training rows only.",
            f"Its threshold is the cohort's prevalence, {meta['threshold']:.1%}.",
        ]
    return [
        "No “yes” and no added year can lower the score. Sex is unconstrained.",
        f"It is evaluated by {meta['folds']}-fold cross-validation, repeated {len(meta['fold_seeds'])} times. Rows that "
        "agree in everything but age share a fold, and the meta-learner sees training rows only.",
        "The members' settings were chosen with the public survey in view, so its figures lean slightly high.",
        "Unknown answers are averaged over the training cohort; the patient page gives the range that they allow.",
        "Its threshold is the paper's, one half.",
    ]


def method(bundle: Bundle) -> None:
    meta, members = bundle.archive.meta, members_of(bundle)
    table(
        "The members",
        "The stack is a logistic function of its members, with these weights. A member at zero adds nothing to the "
        "others. Each one's figures are its own, out of fold.",
        members,
        "members",
        members.assign(member=members["member"].map(_MEMBERS)).rename(columns=METRICS),
    )
    differences = card_tables(bundle).differences
    named = differences.assign(model=differences["model"].map(LABELS), cell=with_interval(differences))
    table(
        "The stack minus each baseline",
        "On the same patients. An interval that spans zero shows no difference.",
        differences,
        "differences",
        named.pivot(index="model", columns="metric", values="cell").rename(columns=METRICS).reset_index(),
    )
    st.header("How it was made", anchor=False)
    identity = f"Model `{bundle.version}`, seed {meta['seed']}, data `{meta['data_sha256'][:12]}`."
    bands = "The middle band starts at {:.3g} and the higher at {:.3g}, out of 100.".format(*bundle.cuts)
    st.markdown("\n".join(f"- {line}" for line in [*_how_it_was_made(bundle), bands, identity]))
    st.caption(", ".join(f"{name} {version}" for name, version in meta["versions"].items()))
