"""Running the CT study. Its result holds figures and trained heads, and no image."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from lungrisk.archive import Archive, pack, versions
from lungrisk.ct.audit import NORMAL, audit, near_duplicates
from lungrisk.ct.classifier import Classifier, stored_ensemble
from lungrisk.ct.evaluation import measured, training_curve
from lungrisk.ct.features import Extracted, extracted
from lungrisk.ct.members import fine_tuning_trainer, frozen_trainer
from lungrisk.ct.networks import DEVICE, Backbone
from lungrisk.ct.patients import LookAlikes, read_identifiers
from lungrisk.ct.protocols import Outcome, Plan, with_splits
from lungrisk.ct.results import KIND
from lungrisk.ct.settings import Settings, label_of
from lungrisk.ct.slices import PATIENTS_FILE, SIDE, Slices, download_folder, read_folder, read_slice
from lungrisk.errors import LungRiskError
from lungrisk.learning import metrics
from lungrisk.progress import Progress, part, silent

_HEAT_SIDE = 28
_SAMPLE_GROUPS, _SAMPLE_SLICES = 3, 6


def run_study(
    folder: Path | None,
    settings: Settings,
    fresh: bool = False,
    identifiers: Path | None = None,
    progress: Progress = silent,
) -> Archive:
    """With no folder, the slices are downloaded. `meta["notes"]` has anything to tell the user."""
    progress(0, "Reading the slices" if folder else "Downloading the slices")
    slices = read_folder(folder or download_folder())
    if not identifiers and (slices.folder / PATIENTS_FILE).exists():
        identifiers = slices.folder / PATIENTS_FILE
    patients = read_identifiers(identifiers, slices.index["file"]) if identifiers else None
    index = with_splits(slices.index.assign(group=near_duplicates(slices)), settings.seed, patients)
    notes = [f"{file}: {reason}" for file, reason in slices.skipped.to_numpy()[:20]]
    read = 0.05 if settings.fine_tune else 0.85
    found, failures = _features(slices, settings, fresh, notes, part(progress, 0.02, read))

    look_alikes = LookAlikes((each.features for each in found.values()), index["digest"].to_numpy())
    plan = Plan(
        index, look_alikes.groups(look_alikes.usual_width) if patients is None else patients, settings.seed
    )
    heads = {name: frozen_trainer(each.features, plan.y) for name, each in found.items()}
    parts = {"training": plan.split == "train", "validation": plan.split == "valid"}
    fitted, final = {}, {}
    for position, (name, train) in enumerate(heads.items()):
        if settings.fine_tune:
            backbone = Backbone(name)
            train = fine_tuning_trainer(
                backbone, slices.pixels_at(backbone.side), plan.y, settings.epochs, settings.seed
            )
        own = part(part(progress, read, 0.93), position / len(heads), (position + 1) / len(heads))
        fitted[name] = plan.fold_scores(train, own, f"Training {label_of(name)}")
        final[name] = train(parts["training"], True)

    progress(0.93, "Weighting the ensembles, and widening the groups")
    outcomes = {
        "honest": plan.honest(fitted),
        "paper": plan.paper(fitted, {n: m.scores for n, m in final.items()}),
    }
    tables = _measured(plan, outcomes) | audit(slices, index)
    tables |= {
        "widening": plan.widening(look_alikes, list(heads.values())),
        "sample_groups": _sample_groups(index, plan),
        "training_curves": pd.concat(
            training_curve(m.steps, plan.y, parts).assign(model=n) for n, m in final.items()
        ),
        "costs": pd.DataFrame(
            {"model": n} | found[n].cost | {"training_seconds": m.seconds} for n, m in final.items()
        ),
        "failures": pd.DataFrame(failures.items(), columns=["model", "reason"]),
    }
    ensemble = outcomes["paper"].ensembles["test"]
    members = {name: final[name] for name in ensemble.members}
    described, arrays = stored_ensemble(members, ensemble.weights["fpa"], parts["training"], settings.seed)
    meta = {
        "settings": asdict(settings),
        "versions": versions("torch", "timm"),
        "device": DEVICE,
        "data_sha256": slices.fingerprint,
        "classes": plan.classes,
        "tested": {protocol: len(outcome.rows) for protocol, outcome in outcomes.items()},
        "has_identifiers": patients is not None,
        "groups": len(set(plan.groups["honest"][outcomes["honest"].rows])),
        "notes": notes,
    }
    study = Archive(KIND, meta | described, arrays, pack(tables))
    with suppress(LungRiskError):
        tested = index[index["split"] == "test"]
        with_cancer = tested[tested["label"] != NORMAL]
        _add_a_heat_map(study, slices, (with_cancer if len(with_cancer) else tested).index[0])
    return study


def _features(
    slices: Slices, settings: Settings, fresh: bool, notes: list[str], progress: Progress
) -> tuple[dict[str, Extracted], dict[str, str]]:
    """Of each backbone that can be used; and why each other cannot."""
    found, failures, count = {}, {}, len(settings.backbones)
    for position, name in enumerate(settings.backbones):
        try:
            found[name] = extracted(
                name, slices, fresh, notes, part(progress, position / count, (position + 1) / count)
            )
        except LungRiskError as error:
            failures[name] = str(error)
            notes.append(f"{label_of(name)} is left out. {error}")
    if not found:
        raise LungRiskError(f"No backbone could be used. {' '.join(notes[-3:])}")
    return found, failures


def _measured(plan: Plan, outcomes: dict[str, Outcome]) -> dict[str, pd.DataFrame]:
    stacked = defaultdict(list)
    for protocol, (rows, scores, ensembles) in outcomes.items():
        results = measured(scores, plan.y[rows], plan.groups[protocol][rows], plan.classes, plan.seed)
        results["weights"] = pd.concat(
            ensemble.table().assign(fold=fold) for fold, ensemble in ensembles.items()
        )
        for name, table in results.items():
            stacked[name].append(table.assign(protocol=protocol))
    tables = {name: pd.concat(rows) for name, rows in stacked.items()}
    return tables | {"metrics": tables["metrics"].assign(variant="actual")[metrics.COLUMNS]}


def _sample_groups(index: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """Some files of each of a few groups, all chosen at random."""
    files = (
        index.assign(group=plan.groups["honest"])
        .drop_duplicates("digest")
        .sample(frac=1, random_state=plan.seed)
    )
    chosen = (
        files[files["group"].isin(files["group"].unique()[:_SAMPLE_GROUPS])]
        .groupby("group")
        .head(_SAMPLE_SLICES)
    )
    return chosen.assign(group=chosen["group"].factorize()[0] + 1).sort_values("group")[
        ["group", "file", "label"]
    ]


def _add_a_heat_map(study: Archive, slices: Slices, row: int) -> None:
    """For the page to lay over that slice, where its file is there. It is too coarse to show the slice itself."""
    file = slices.index["file"][row]
    scores, heat = Classifier(study)(read_slice(slices.folder / file))
    study.arrays["heat_map"] = heat.reshape(_HEAT_SIDE, SIDE // _HEAT_SIDE, _HEAT_SIDE, -1).mean(axis=(1, 3))
    study.meta["heat_map"] = {"file": file, "label": scores.loc["fpa"].idxmax()}
