"""Running the CT study. Its result holds figures and trained heads, and no image."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from lungrisk.archive import Archive, pack, versions
from lungrisk.cache import cached
from lungrisk.ct.audit import NORMAL, audit, near_duplicates
from lungrisk.ct.classifier import Classifier, stored_ensemble
from lungrisk.ct.evaluation import measured, training_curve
from lungrisk.ct.members import Member, Trainer, fine_tuning_trainer, frozen_trainer
from lungrisk.ct.networks import DEVICE, PRECISION, Backbone
from lungrisk.ct.protocols import Plan, with_splits
from lungrisk.ct.results import KIND
from lungrisk.ct.settings import Settings, hub_name, label_of
from lungrisk.ct.slices import SIDE, Slice, Slices, download_folder, read_folder
from lungrisk.errors import LungRiskError
from lungrisk.learning import metrics
from lungrisk.progress import Progress, part, silent

_FEATURES = "CT features"
_HEAT_SIDE = 28


def run_study(
    folder: Path | None, settings: Settings, fresh: bool = False, progress: Progress = silent
) -> Archive:
    """With no folder, the slices are downloaded. `meta["notes"]` has anything to tell the user."""
    progress(0, "Reading the slices" if folder else "Downloading the slices")
    slices = read_folder(folder or download_folder())
    index = with_splits(slices.index.assign(group=near_duplicates(slices)), settings.seed)
    plan, notes = (
        Plan(index, settings.seed),
        [f"{file}: {reason}" for file, reason in slices.skipped.to_numpy()[:20]],
    )
    parts = {"training": plan.split == "train", "validation": plan.split == "valid"}

    fitted, final, costs, failures = {}, {}, [], []
    for position, name in enumerate(settings.backbones):
        own = part(progress, *(0.02 + 0.93 * (position + end) / len(settings.backbones) for end in (0, 1)))
        first = 0 if settings.fine_tune else 0.9
        try:
            train, cost = _trainer(name, slices, plan.y, settings, fresh, notes, part(own, 0, first))
        except LungRiskError as error:
            failures.append({"model": name, "reason": str(error)})
            notes.append(f"{label_of(name)} is left out. {error}")
            continue
        fitted[name] = plan.fold_scores(train, part(own, first, 1), f"Training {label_of(name)}")
        final[name] = train(parts["training"], True)
        costs.append({"model": name} | cost | {"training_seconds": final[name].seconds})
    if not final:
        raise LungRiskError(f"No backbone could be used. {' '.join(notes[-3:])}")

    progress(0.95, "Weighting the ensembles")
    outcomes = {
        "honest": plan.honest(fitted),
        "paper": plan.paper(fitted, {n: m.scores for n, m in final.items()}),
    }
    stacked = defaultdict(list)
    for protocol, (rows, scores, ensembles) in outcomes.items():
        results = measured(scores, plan.y[rows], index["group"].to_numpy()[rows], plan.classes, settings.seed)
        results["weights"] = pd.concat(
            ensemble.table().assign(fold=fold) for fold, ensemble in ensembles.items()
        )
        for name, table in results.items():
            stacked[name].append(table.assign(protocol=protocol))
    tables = {name: pd.concat(rows) for name, rows in stacked.items()} | audit(slices, index)
    tables |= {
        "metrics": tables["metrics"].assign(variant="actual")[metrics.COLUMNS],
        "training_curves": pd.concat(
            training_curve(m.steps, plan.y, parts).assign(model=n) for n, m in final.items()
        ),
        "costs": pd.DataFrame(costs),
        "failures": pd.DataFrame(failures, columns=["model", "reason"]),
    }
    ensemble = outcomes["paper"].ensembles["test"]
    members: dict[str, Member] = {name: final[name] for name in ensemble.members}
    described, arrays = stored_ensemble(members, ensemble.weights["fpa"], parts["training"], settings.seed)
    meta = {
        "settings": asdict(settings),
        "versions": versions("torch", "timm"),
        "device": DEVICE,
        "data_sha256": slices.fingerprint,
        "classes": plan.classes,
        "tested": {protocol: len(outcome.rows) for protocol, outcome in outcomes.items()},
        "notes": notes,
    }
    study = Archive(KIND, meta | described, arrays, pack(tables))
    with suppress(LungRiskError):
        # A test slice, and one with cancer if there is such.
        _add_a_heat_map(study, slices, np.lexsort((index["label"] == NORMAL, plan.split != "test"))[0])
    return study


def _add_a_heat_map(study: Archive, slices: Slices, row: int) -> None:
    """For the page to lay over that slice, where its file is there. It is too coarse to show the slice itself."""
    scores, heat = Classifier(study)(Slice(slices.pixels[row], "", SIDE, SIDE, 0))
    study.arrays["heat_map"] = heat.reshape(_HEAT_SIDE, SIDE // _HEAT_SIDE, _HEAT_SIDE, -1).mean(axis=(1, 3))
    study.meta["heat_map"] = {
        "file": slices.index["file"][row].split("/")[-3:],
        "label": scores.loc["fpa"].idxmax(),
    }


def _trainer(
    name: str,
    slices: Slices,
    y: np.ndarray,
    settings: Settings,
    fresh: bool,
    notes: list[str],
    progress: Progress,
) -> tuple[Trainer, dict]:
    """A way to train this backbone, and its size and time."""

    def size(backbone: torch.nn.Module) -> dict[str, float]:
        return {"million_parameters": sum(p.numel() for p in backbone.parameters()) / 1e6}

    if settings.fine_tune:
        backbone = Backbone(name)
        return fine_tuning_trainer(backbone, slices.pixels, y, settings.epochs, settings.seed), size(backbone)

    # Copies of an image share its features.
    _, first, which = np.unique(slices.index["digest"].to_numpy(), return_index=True, return_inverse=True)

    def extract() -> Archive:
        backbone, started = Backbone(name).frozen(), time.perf_counter()
        features = backbone.features(
            slices.pixels[first], progress, f"Reading features with {label_of(name)}"
        )
        cost = size(backbone) | {"milliseconds_a_slice": 1000 * (time.perf_counter() - started) / len(first)}
        return Archive(_FEATURES, cost, {"features": features.astype(np.float16)})

    key = [hub_name(name), slices.fingerprint, str(PRECISION), versions("timm")]
    extracted = cached(_FEATURES, key, extract, notes, fresh) if slices.is_public else extract()
    return frozen_trainer(extracted.arrays["features"].astype(np.float32)[which], y), extracted.meta
