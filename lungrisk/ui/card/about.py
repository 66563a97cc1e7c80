"""What the score is for, what it was made from, and how it compares with simpler models."""

import streamlit as st

from lungrisk.learning.metrics import METRICS
from lungrisk.learning.models import MODELS
from lungrisk.patients.questions import AGE_COLUMN
from lungrisk.research.card import Card, members_of
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui.card.performance import metrics_table
from lungrisk.ui.charts import table, with_interval
from lungrisk.ui.shell import plain

_SURVEY_LIMITS = (
    "It is a public Kaggle data set (CC0, contributed by staceyinrobert). How its people were recruited, "
    "how the questions were worded and how cancer was confirmed are undocumented, and many rows look like "
    "copies with a new age."
)


def summary(card: Card, bundle: Bundle) -> None:
    cohort = bundle.cohort
    auc = card.differences.query("model == 'lr' and metric == 'auc'")
    low, high = auc[["low", "high"]].iloc[0]
    verdict = "beats" if low > 0 else "is worse than" if high < 0 else "cannot be told apart from"
    with st.container(border=True):
        st.markdown(
            f"**The stack {verdict} plain logistic regression.** The difference in AUC is {with_interval(auc)[0]}. "
            f"Always answering “cancer” is right for {cohort.y.mean():.0%} of the {cohort.noun}. "
            + plain(bundle.external_check)
        )
    metrics_table(card.metrics, "Out of fold")
    ages = cohort.X[:, AGE_COLUMN]
    use, limits = st.columns(2, gap="large")
    use.header("Intended use", anchor=False)
    use.markdown(
        "For teaching and research on explainable models, by clinicians and researchers. It is shown after "
        "guideline advice and never changes it.\n\n"
        "**It is not for** diagnosing or ruling out cancer, choosing who is screened or referred, anyone "
        "under 18, or patients to use on their own."
    )
    limits.header("The data and its limits", anchor=False)
    limits.markdown(
        f"{len(cohort):,} people aged {ages.min():.0f} to {ages.max():.0f}, of whom {cohort.y.sum():,} have lung "
        f"cancer and {(cohort.y == 0).sum():,} do not. {_SURVEY_LIMITS * cohort.is_survey}\n\n"
        "The score is calibrated to that mix, so it is no one's chance of cancer elsewhere. Ethnicity and "
        "deprivation are not among its inputs, and fairness across them is unknown."
    )


def method(card: Card, bundle: Bundle) -> None:
    meta, members = bundle.archive.meta, members_of(bundle)
    shown = members.assign(member=[MODELS[name].label for name in members["member"]])
    table(
        "The members",
        "The score is a logistic function of the members' log-odds, with these weights. A member at zero adds "
        "nothing to the others. AUC and Brier are each member's own, out of fold.",
        members,
        "members",
        shown.rename(columns=METRICS),
    )
    differences = card.differences
    named = differences.assign(
        model=[MODELS[name].label for name in differences["model"]], cell=with_interval(differences)
    )
    table(
        "The stack minus each baseline",
        "On the same patients. An interval that spans zero shows no difference.",
        differences,
        "differences",
        named.pivot(index="model", columns="metric", values="cell").rename(columns=METRICS).reset_index(),
    )
    st.header("How it was made", anchor=False)
    st.markdown(
        "- No “yes” and no added year can lower the score. Sex is unconstrained.\n"
        f"- It is evaluated by {meta['folds']}-fold cross-validation, repeated {len(meta['fold_seeds'])} times. Rows that "
        "agree in everything but age share a fold, and the meta-learner sees training rows only.\n"
        "- The members' settings were chosen with the public survey in view, so its figures lean slightly high.\n"
        "- Unknown answers are averaged over the training cohort; the patient page gives the range that they allow.\n"
        f"- Model `{bundle.version}`, seed {meta['seed']}, data `{meta['data_sha256'][:12]}`."
    )
    st.caption(", ".join(f"{name} {version}" for name, version in meta["versions"].items()))
