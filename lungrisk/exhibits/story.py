"""The overview's charts. Each reading is two sentences, computed from the shipped results."""

from dataclasses import replace

import pandas as pd

from lungrisk.county.geography import STATES, counties
from lungrisk.county.study import shipped_study
from lungrisk.exhibits import county
from lungrisk.exhibits.card import MEMBERS
from lungrisk.exhibits.comparison.ranking import leakage
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.exhibits.figures.common import dots
from lungrisk.exhibits.figures.diagram import layers
from lungrisk.paths import MODELS, NODULE_MODELS
from lungrisk.prose import spoken
from lungrisk.research.bundle_card import members_of
from lungrisk.research.run import shipped_run
from lungrisk.scoring.bundle import load_bundle


def stack() -> Exhibit:
    bundle = load_bundle(MODELS)
    members = members_of(bundle)
    boxes = [
        (MEMBERS[row.member.removeprefix("monotone_")], f"AUC {row.auc:.2f}, weight {row.weight:.2f}")
        for row in members.itertuples()
    ]
    figure = layers(
        [
            [(f"{len(bundle.model.features)} answers", "from one patient")],
            boxes,
            [("Meta-learner", "weighs the members")],
            [("The score", "with its LIME bars")],
        ]
    )
    return Exhibit(
        "stack",
        "How the stack works",
        f"Each of {len(members)} models scores the patient, and a meta-learner weighs them by how they did on people whom they "
        f"had not seen. It learnt from a survey of {bundle.people} people, {bundle.cases / bundle.people:.0%} of them with cancer, so "
        "its score is no one’s chance of cancer.",
        members,
        figure,
        {"model": bundle.model.name},
    )


def accuracy() -> Exhibit:
    run = shipped_run()
    chart = leakage(run, "stacking", "upsampled")[0]
    values = chart.rows.set_index("protocol")["value"]
    return replace(
        chart,
        title=f"How {values['reported']:.1%} becomes {values['honest']:.0%}",
        reading=f"The paper reports {values['reported']:.1%} for its own stack on the upsampled survey, and we reach {values['paper']:.1%} only by testing on synthetic relatives of "
        f"the training rows. On people whom it has not seen, the same stack gets {values['honest']:.1%}, against "
        f"{run.cases / run.rows:.1%} for always guessing “cancer”.",
    )


def real_patients() -> Exhibit:
    run = shipped_run(NODULE_MODELS)
    gains = run.table("gains", model="tree_stack").query("other in ['brock', 'lr']")
    own = gains.drop_duplicates("group").assign(model="tree_stack", value=gains["auc"])
    others = gains.assign(model=gains["other"], value=gains["auc"] - gains["value"])
    rows = pd.concat([own, others])[["group", "rows", "model", "value"]].reset_index(drop=True)
    auc = rows.set_index(["group", "model"])["value"]
    return Exhibit(
        "real_patients",
        "What the stack does on real patients",
        f"Trained afresh on {run.rows:,} screening scans with a nodule, the stack has an AUC of {auc['All rows', 'tree_stack']:.3f}, against "
        f"{auc['All rows', 'brock']:.3f} for Brock’s model. Within this one trial, it gains "
        f"{auc['Repeat scans', 'tree_stack'] - auc['Repeat scans', 'brock']:.3f} on repeat scans, where it knows how the nodule has "
        f"changed, and {auc['First scans', 'tree_stack'] - auc['First scans', 'brock']:.3f} on first scans.",
        rows,
        dots(rows.assign(model=rows["model"].map(run.labels)), "group", "AUC", "model", each=105, digits=3),
        {"variant": "actual", "protocol": "honest"},
    )


def mortality() -> Exhibit:
    study = shipped_study()
    chart, leading = county.hot_spots(study), study.table("associations").iloc[0]
    hot = study.table("hot_spots").set_index("fips")["bin"] == 3
    states = [STATES[code] for code in counties()["state"][hot.index[hot]].value_counts().index[:3]]
    return replace(
        chart,
        title="Where mortality is high",
        reading=f"Of {len(hot):,} US counties, {hot.sum():,} lie in “hot” clusters of lung cancer mortality at 99% confidence, most of all in "
        f"{spoken(states)}. {county.FACTOR_LABELS[leading['factor']].removesuffix(' (%)')} goes with the rate most "
        f"closely (r = {leading['correlation']:.2f}), which says nothing about any individual.",
    )
