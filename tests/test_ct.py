"""The CT study, on drawn slices. Most tests use a tiny untrained backbone, so they need no download."""

import io
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

from lungrisk import LungRiskError
from lungrisk.archive import Archive
from lungrisk.cli import main
from lungrisk.ct import slices as reading
from lungrisk.ct.gallery import gallery
from lungrisk.ct.results import shipped_study
from lungrisk.ct.settings import Settings
from lungrisk.ct.slices import read_folder, read_slice
from lungrisk.learning.pollination import voting_loss
from lungrisk.paths import cache_folder
from tests.conftest import need

TINY = "test_resnet"
CORNERS = {"adenocarcinoma": (15, 15), "large.cell": (60, 60), "normal": None}


def drawn(label, seed):
    """Random blotches, with a bright spot whose corner is the class."""
    blotches = np.random.default_rng(seed).integers(0, 120, (8, 8), dtype=np.uint8)
    image = Image.fromarray(blotches).resize((96, 96), Image.Resampling.BICUBIC)
    if corner := CORNERS[label]:
        ImageDraw.Draw(image).ellipse([*corner, corner[0] + 18, corner[1] + 18], fill=255)
    return image


def as_bytes(image, form="PNG"):
    image.save(written := io.BytesIO(), form)
    return written.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, seeds = tmp_path_factory.mktemp("slices"), iter(range(1000))
    for split, count in (("train", 15), ("valid", 4), ("test", 5)):
        for label in CORNERS:
            (where := root / split / (label + "_left.hilum_T2_N2_M0_IIIa" * (split == "train"))).mkdir(
                parents=True
            )
            for number in range(count):
                drawn(label, next(seeds)).save(where / f"{number}.png")
    original = next(root.glob("train/normal*/0.png"))
    shutil.copy(original, root / "test/normal/copy.jpg")
    Image.open(original).save(root / "test/normal/near.jpg", quality=80)
    shutil.copy(root / "valid/large.cell/0.png", root / "valid/adenocarcinoma/mislabelled.png")
    (root / "test/normal/broken.png").write_bytes(original.read_bytes()[:200])
    return root


@pytest.fixture
def untrained(monkeypatch):
    need("deep")
    import timm
    import torch

    create = timm.create_model

    def offline(name, pretrained, **options):
        if name != TINY:
            raise OSError("no connection")
        torch.manual_seed(0)
        model = create(name, False, **options)
        for module in model.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                torch.nn.init.ones_(module.weight)
        return model

    monkeypatch.setattr(timm, "create_model", offline)
    monkeypatch.setattr("lungrisk.ct.weights.fetched", lambda name: None)


def test_a_slice_reads_the_same_however_it_was_saved():
    image = drawn("large.cell", 0)
    grey = read_slice(as_bytes(image)).pixels_at()
    deep = Image.fromarray(np.asarray(image).astype(np.uint16) * 16)
    for other in (
        as_bytes(image.convert("RGBA")),
        as_bytes(image.convert("P")),
        as_bytes(image, "JPEG"),
        as_bytes(deep),
    ):
        assert np.corrcoef(read_slice(other).pixels_at().ravel(), grey.ravel())[0, 1] > 0.99


def test_an_unreadable_image_is_named_and_an_oversized_one_refused(folder, monkeypatch):
    assert read_folder(folder).skipped["file"].tolist() == ["test/normal/broken.png"]
    monkeypatch.setattr(reading, "MAX_PIXELS", 96 * 95)
    with pytest.raises(LungRiskError, match="refused as too large"):
        read_slice(as_bytes(drawn("normal", 0)))


def test_a_kaggle_download_is_remembered(folder, monkeypatch, tmp_path):
    need("deep")
    import kagglehub

    monkeypatch.delenv("LUNGRISK_DATA", raising=False)
    monkeypatch.setenv("LUNGRISK_CACHE", str(tmp_path))
    monkeypatch.setenv("KAGGLEHUB_CACHE", "")
    monkeypatch.setattr(
        kagglehub,
        "dataset_download",
        lambda name: shutil.copytree(folder, tmp_path / "kaggle" / name / "Data").parent,
    )
    assert reading.find_folder() is None
    downloaded = reading.download_folder()
    assert reading.find_folder() == downloaded
    assert read_folder(downloaded).fingerprint == read_folder(folder).fingerprint


def test_the_study_audits_reports_and_goes_on(folder, tmp_path, untrained, capsys):
    assert main(["ct", str(folder), "--backbones", f"vgg16,{TINY},nonsense", "--out", str(tmp_path)]) == 0
    told = capsys.readouterr().err
    assert "broken.png" in told and "VGG16 is left out" in told and "'nonsense' is not" in told
    repeats = pd.read_csv(tmp_path / "duplicates.csv").set_index(["split", "label"]).loc["test", "normal"]
    assert repeats[["copies_of_training", "copies_or_near_training"]].tolist() == [1, 2]
    assert len(pd.read_csv(tmp_path / "conflicts.csv")) == 2
    assert (
        pd.read_csv(tmp_path / "metrics.csv").query("model == 'fpa' and metric == 'accuracy'")["value"].min()
        > 0.8
    )
    assert not (cache_folder() / "CT-features").exists()
    assert ".png" not in (tmp_path / "report.html").read_text().partition("</main>")[0]
    assert not gallery(folder, Archive.load(tmp_path / "ct.zip", "CT study", "")).heat.is_drawn


def test_the_gallery_shows_the_users_slices_or_says_that_it_is_drawn(folder):
    own = gallery(folder, shipped_study())
    assert [picture.caption for picture in own.classes] == ["adenocarcinoma", "large cell", "normal"]
    assert np.array_equal(*(picture.pixels for picture in own.duplicates))
    assert not any(picture.is_drawn for picture in own.classes) and own.heat.is_drawn
    assert all(picture.is_drawn for picture in gallery(None, shipped_study()).classes)


def test_offline_the_page_names_the_missing_weights_and_how_to_get_them(tmp_path):
    need("deep")
    code = (
        "import sys; from tests.test_pages import opened; app = opened('ct');"
        "app.session_state['ct_tab'] = 'Try a slice'; print(app.run().code[0].value, 'torch' in sys.modules);"
        "app.session_state['ct_tab'] = 'Try a slice'; print(app.button[-1].click().run().error[0].value)"
    )
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = {
            "HF_HUB_CACHE": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }
        said = subprocess.check_output([sys.executable, "-c", code], env=os.environ | offline, text=True)
    assert said.count("hf download timm") == 4 and "safetensors False" in said and "Error" not in said


def test_honest_folds_hold_one_copy_and_keep_near_duplicates_together(folder):
    need("deep")
    from lungrisk.ct.audit import near_duplicates
    from lungrisk.ct.protocols import Plan, with_splits

    slices = read_folder(folder)
    index = slices.index.assign(group=near_duplicates(slices))
    used = index.assign(fold=Plan(index, np.arange(len(index)), 0).folds["honest"].of_row).query("fold >= 0")
    assert len(used) == len(index) - 3 and used["digest"].is_unique
    assert used.groupby("group")["fold"].nunique().max() == 1
    assert with_splits(index.assign(split=""), 0).groupby("group")["split"].nunique().max() == 1


def invented_patients():
    """Each patient's slices look alike, and nothing in them says which class the patient has."""
    rng, patient = np.random.default_rng(0), np.arange(600) // 10
    features = rng.normal(size=(60, 80))[patient] + 0.3 * rng.normal(size=(600, 80))
    index = pd.DataFrame(
        {"label": np.take(list("abc"), patient % 3), "digest": range(600), "group": range(600)}
    )
    return index.assign(split="train"), features, patient


def test_look_alikes_find_the_patients_and_take_away_what_recognising_them_gains():
    need("deep")
    from lungrisk.ct.members import frozen_trainer
    from lungrisk.ct.patients import LookAlikes
    from lungrisk.ct.protocols import Plan, with_splits

    index, features, patient = invented_patients()
    found = LookAlikes([features], index["digest"].to_numpy())
    assert sk.adjusted_rand_score(patient, found.groups(found.usual_width)) == 1
    assert with_splits(index, 0, patient).groupby(patient)["split"].nunique().max() == 1
    plan = Plan(index, patient, 0)
    accuracy = plan.widening(found, [frozen_trainer(features, plan.y)]).set_index("width")["value"]
    assert accuracy[1] > 0.95 and accuracy[10] < 0.5


def test_the_honest_scores_are_scikit_learns_cross_validation_by_patient():
    need("deep")
    from lungrisk.ct.members import frozen_trainer
    from lungrisk.ct.protocols import Plan
    from lungrisk.progress import silent

    index, features, patient = invented_patients()
    plan = Plan(index, patient, 0)
    features[:, :3] += np.eye(3)[plan.y]
    rows, scores, _ = plan.honest({"only": plan.fold_scores(frozen_trainer(features, plan.y), silent, "")})
    fold = plan.folds["honest"].of_row
    assert pd.Series(fold).groupby(patient).nunique().max() == 1 and len(rows) == 600
    for number in range(5):
        X = features - features[fold != number].mean(axis=0)
        X /= np.sqrt((X[fold != number] ** 2).sum(axis=1).mean())
        theirs = (
            LogisticRegression(C=100, solver="newton-cholesky", tol=1e-10)
            .fit(X[fold != number], plan.y[fold != number])
            .predict_proba(X[fold == number])
        )
        assert scores["only"][fold == number] == pytest.approx(theirs, abs=0.01)


def test_a_users_identifiers_decide_the_groups(folder, tmp_path, untrained, capsys):
    files = read_folder(folder).index["file"]
    table = pd.DataFrame({"File": files.str.replace("/", "\\"), "Patient": np.arange(len(files)) // 3})
    command = [
        "ct",
        str(folder),
        "--backbones",
        TINY,
        "--patients",
        str(tmp_path / "p.csv"),
        "--out",
        str(tmp_path / "out"),
    ]
    table[1:].to_csv(tmp_path / "p.csv", index=False)
    assert main(command) == 1 and f"gives no patient for {files[0]}" in capsys.readouterr().err
    pd.DataFrame({"file": files.str.rpartition("/")[2].unique(), "patient": 1}).to_csv(
        tmp_path / "p.csv", index=False
    )
    assert main(command) == 1 and "Name it with its folders" in capsys.readouterr().err
    table.to_csv(tmp_path / "p.csv", index=False, sep=";")
    assert main(command) == 0 and "each patient’s slices in one fold" in capsys.readouterr().out
    assert pd.read_csv(tmp_path / "out" / "costs.csv")["pixels_a_side"].item() == 160


def test_test_labels_reach_neither_the_members_nor_the_weights(folder):
    need("deep")
    from lungrisk.ct.members import frozen_trainer
    from lungrisk.ct.protocols import Plan
    from lungrisk.progress import silent

    index = read_folder(folder).index.assign(group=lambda table: range(len(table)))
    features = {
        name: np.random.default_rng(seed).normal(size=(len(index), 90)) for seed, name in enumerate("abcd")
    }
    results = []
    for shift in (0, 1):
        plan = Plan(index, np.arange(len(index)), 0)
        plan.y = np.where(plan.split == "test", (plan.y + shift) % 3, plan.y)
        trainers = {name: frozen_trainer(values, plan.y) for name, values in features.items()}
        fitted = {name: plan.fold_scores(train, silent, "") for name, train in trainers.items()}
        results.append(
            plan.paper(
                fitted, {n: train(plan.split == "train", False).scores for n, train in trainers.items()}
            )
        )
    np.testing.assert_array_equal(results[0].scores["fpa"], results[1].scores["fpa"])


@pytest.mark.parametrize("classes", [2, 4])
def test_the_head_is_logistic_regression_on_the_training_rows_alone(classes):
    need("deep")
    from lungrisk.ct.members import frozen_trainer

    features, y, rows = (
        np.random.default_rng(0).normal(size=(60, 200)),
        np.arange(60) % classes,
        np.arange(60) < 40,
    )
    member = frozen_trainer(features, y)(rows, False)
    X = features - features[rows].mean(axis=0)
    X /= np.sqrt((X[rows] ** 2).sum(axis=1).mean())
    theirs = LogisticRegression(C=100).fit(X[rows], y[rows]).predict_proba(X)
    assert member.scores == pytest.approx(theirs, abs=0.01)
    assert member.head(features) == pytest.approx(member.scores, abs=1e-4)


def test_every_optimiser_keeps_to_the_budget_and_finds_the_good_member():
    need("deep")
    from lungrisk.ct.optimisers import BUDGET, OPTIMISERS

    rng, y = np.random.default_rng(0), np.arange(60) % 3
    scores = rng.dirichlet(np.ones(3) / 5, (3, 60))
    scores[1] = 0.4 * np.eye(3)[y] + 0.2
    loss = voting_loss(scores, y)
    for name in OPTIMISERS.keys() - {"equal"}:
        tried = []
        weights = OPTIMISERS[name](lambda w, tried=tried: tried.extend(w) or loss(w), 3, 0, BUDGET)
        assert len(tried) == BUDGET and weights.sum() == pytest.approx(1) and weights[1] > 0.6, name


def test_multiclass_metrics_are_scikit_learns():
    need("deep")
    from lungrisk.ct.evaluation import multiclass

    scores, y = np.random.default_rng(0).dirichlet(np.ones(3), 50), np.arange(50) % 3
    called, ours = scores.argmax(axis=1), multiclass(y, scores, ["a", "b", "normal"], np.ones((1, 50)))
    theirs = [
        sk.accuracy_score(y, called),
        *sk.precision_recall_fscore_support(y, called, average="macro")[:3],
    ]
    theirs += [sk.roc_auc_score(y, scores, multi_class="ovr"), sk.accuracy_score(y[y < 2], called[y < 2])]
    assert np.ravel(list(ours.values())) == pytest.approx(theirs)


def test_a_fine_tuned_study_is_stored_with_its_weights(folder, untrained):
    from lungrisk.ct.classifier import Classifier
    from lungrisk.ct.study import run_study

    study = run_study(folder, Settings((TINY,), fine_tune=True, epochs=2))
    assert study.table("training_curves")["step"].unique().tolist() == [1, 2]
    study.meta["least_likeness"] = 0
    classify = Classifier(Archive.load(study.to_bytes(), study.kind, ""))
    slices = read_folder(folder).index.query("split == 'valid'")
    losses = [
        -np.log(classify(read_slice(folder / row.file)).scores.loc["fpa", row.label])
        for row in slices.itertuples()
    ]
    assert np.mean(losses) == pytest.approx(
        study.table("training_curves", scored_on="validation")["loss"].iloc[-1], abs=0.02
    )


@pytest.fixture(scope="module")
def pretrained():
    need("deep")
    from lungrisk.ct.networks import Backbone

    try:
        return Backbone("mobilenet")
    except LungRiskError:
        pytest.skip("the model hub cannot be reached")


def test_fine_tuning_a_real_backbone_learns(folder, pretrained):
    from lungrisk.ct.members import fine_tuning_trainer

    slices = read_folder(folder)
    y, rows = slices.index["label"].factorize()[0], (slices.index["split"] == "train").to_numpy()
    member = fine_tuning_trainer(pretrained, slices.pixels, y, 8, 0)(rows, True)
    losses = [sk.log_loss(y[~rows], member.steps[epoch][~rows]) for epoch in (1, 8)]
    assert losses[1] < losses[0] and (member.scores.argmax(axis=1) == y)[~rows].mean() > 0.55
    name, before = next(iter(pretrained.state_dict().items()))
    assert not np.array_equal(member.state[name], before.numpy(force=True))


def test_a_slice_gets_a_class_and_a_heat_map_but_other_images_get_none(folder, pretrained):
    from lungrisk.ct.classifier import Classifier
    from lungrisk.ct.study import run_study

    classify = Classifier(run_study(folder, Settings(("mobilenet",))))
    scores, heat = classify(read_slice(next(folder.glob("train/adeno*/3.png"))))
    assert scores.loc["fpa"].idxmax() == "adenocarcinoma" and scores.sum(axis=1).tolist() == pytest.approx(
        [1, 1]
    )
    assert max(np.unravel_index(heat.argmax(), heat.shape)) < 112
    stripes = Image.fromarray(np.tile([0, 0, 255, 255], (96, 24)).astype(np.uint8))
    for image, cause in [
        (Image.new("L", (96, 96)), "blank"),
        (Image.new("RGB", (96, 96), "green"), "colour"),
        (stripes, "unlike"),
    ]:
        with pytest.raises(LungRiskError, match=cause):
            classify(read_slice(as_bytes(image)))


def test_the_shipped_audit_finds_what_is_known_of_the_data_set():
    study = shipped_study()
    assert study.table("duplicates", split="test", label="normal")[
        ["files", "copies_of_training"]
    ].to_numpy().tolist() == [[54, 46]]
    assert study.table("classes", label="normal")["distinct"].item() == 66
    assert sorted(file.rpartition("/")[2] for file in study.table("conflicts")["file"]) == [
        "l4.png",
        "sq2.png",
    ]
    assert study.table("shortcuts", task="normal or not", statistic="contrast")["accuracy"].item() > 0.95
