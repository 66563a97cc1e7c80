"""The report of a model comparison."""

from lungrisk.exhibits.comparison import differences, models, ranking
from lungrisk.exhibits.comparison.view import View, usual_model
from lungrisk.learning.resampling import NEIGHBOURS
from lungrisk.prose import spoken, unmarked
from lungrisk.reports.report import Report
from lungrisk.research import contrasts
from lungrisk.research.bundle_card import BLANKS
from lungrisk.research.export import default_reference
from lungrisk.research.run import Run
from lungrisk.research.settings import PROTOCOLS


def _tuning(run: Run) -> str:
    settings, loss = run.settings, "Brier score" if run.is_survey else "log-loss"
    return {
        "none": "No setting was tuned.",
        "grid": f"Each learner was tuned over its grid, for the least {loss} on inner folds.",
        "random": f"Each learner was tuned over up to {settings.draws} random settings, for the least {loss} on inner folds.",
    }[settings.tuning]


def _methods(run: Run) -> dict[str, str]:
    settings, meta = run.settings, run.archive.meta
    resampled = [variant for variant in settings.variants if variant != "actual"]
    whose = (
        f" of {meta['patients']:,} patients"
        if not run.is_survey and meta.get("patients", run.rows) < run.rows
        else ""
    )
    used = {t for evaluation in run.evaluations.values() for t in evaluation.confusion["threshold"].round(6)}
    is_fixed = used == {round(settings.threshold or 0.5, 6)}
    threshold = f"{used.pop():g}" if is_fixed else "its fit’s mean prediction on the training rows"
    return {
        "5a": f"The data are {'the public lung cancer survey' if run.is_survey else 'a cohort'}, with SHA-256 {meta['data_sha256'][:12]}.",
        "10": f"There are {run.rows:,} rows{whose}, {run.cases:,} of them with lung cancer.",
        "12c": f"The models are: {'; '.join(run.labels[name] for name in run.models)}. {_tuning(run)}",
        "12a": f"There are {settings.folds} folds, at seed {settings.seed}. "
        + " ".join(f"Protocol “{name}”. {settings.method(name)}" for name in settings.protocols),
        "11": BLANKS,
        "13": f"The {spoken(resampled)} data add rows by SMOTE, with {NEIGHBOURS} neighbours."
        if resampled
        else "No rows were resampled.",
        "15": f"A prediction counts as positive from {threshold}.",
        "12e": "Discrimination, calibration and classification are given with 95% bootstrap intervals, which cover the "
        "sample and not the refitting.",
    }


def comparison_report(run: Run) -> Report:
    settings, model = run.settings, usual_model(run)
    first = View(run, settings.protocols[0], settings.variants[0])
    sections = {"The data": models.data(run)}
    for protocol in settings.protocols:
        sections[PROTOCOLS[protocol]] = [
            *ranking.variants(run, protocol, "auc"),
            *ranking.variants(run, protocol, "accuracy"),
            ranking.leaderboard(View(run, protocol, settings.variants[0]), "auc"),
        ]
    sections |= {
        "Leakage": ranking.leakage(run, model) if len(settings.protocols) > 1 else [],
        "Differences": [
            *differences.significance(first, default_reference(first.evaluation), "auc"),
            *differences.gains(run),
            *models.curves(first, first.some_models()),
        ],
        "SMOTE": differences.smote(run, default_reference(first.evaluation)),
    }
    summary = [unmarked(" ".join([question, *lines])) for question, lines in contrasts.answers(run)]
    if "honest" not in settings.protocols:
        summary.append("Every figure here is optimistic: this run has no honest protocol.")
    answers = {"23a": "See the tables under each protocol."}
    if sections["The data"][0].name == "table_one":
        answers |= dict.fromkeys(["9b", "20b"], "See Table 1.")
    return Report(
        "Model comparison",
        summary + run.failures,
        _methods(run),
        answers,
        sections,
        run.archive.meta["versions"],
    )
