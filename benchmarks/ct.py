"""The CT study, and feature extraction against a plain eager timm loop. It needs the slices."""

from functools import partial

import numpy as np
import timm
import torch

from benchmarks.measure import Cost, command, report, timed
from lungrisk.archive import Archive
from lungrisk.ct.classifier import Classifier
from lungrisk.ct.networks import Backbone
from lungrisk.ct.results import FILE_NAME, KIND
from lungrisk.ct.settings import hub_name
from lungrisk.ct.slices import find_folder, read_folder, read_slice
from tests.browser.harness import LUNGRISK


def eager(model, pixels):
    with torch.no_grad():
        return [model(batch[:, None].repeat(1, 3, 1, 1) / 255) for batch in torch.tensor(pixels).split(32)]


def run(folder):
    if not (data := find_folder()):
        print("The CT benchmark needs the slices: set LUNGRISK_DATA.")
        return
    report("`ct`", "command", "1,000 slices", command(*LUNGRISK, "ct", data, "--out", folder, "--fresh"))
    report(
        "`ct`, from cached features",
        "command",
        "1,000 slices",
        command(*LUNGRISK, "ct", data, "--out", folder),
    )

    study, slices = Archive.load(folder / FILE_NAME, KIND, ""), read_folder(data)
    classify, files = Classifier(study), slices.index.query("split == 'train'")["file"][::60]
    report(
        "One slice, with its heat map",
        "Python",
        "1 slice",
        timed(lambda f: classify(read_slice(data / f)), files),
    )
    ours, theirs = [], []
    for name in study.table("costs")["model"]:
        plain, backbone = (
            timm.create_model(hub_name(name), pretrained=True, num_classes=0).eval(),
            Backbone(name).frozen(),
        )
        pixels = slices.pixels_at(backbone.side, np.arange(32) * 30)
        eager(plain, pixels[:8]), backbone.features(pixels[:8])  # Each prepares its kernels.
        theirs.append(timed(partial(eager, plain), [pixels]).seconds)
        ours.append(timed(backbone.features, [pixels]).seconds)
    report("Features, every backbone", "Python", "32 slices", Cost(sum(ours)), Cost(sum(theirs)))
    least = np.argmin(np.divide(theirs, ours))
    report(
        "Features, the least improved backbone", "Python", "32 slices", Cost(ours[least]), Cost(theirs[least])
    )
