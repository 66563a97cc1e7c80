"""The peer of `train`. Run by another environment's Python: `autogluon_fit.py TRAIN TEST FOLDER`."""

import json
import sys
import time
from pathlib import Path

import pandas as pd
from autogluon.tabular import TabularPredictor

train, test = (pd.read_csv(path).drop(columns="id") for path in sys.argv[1:3])
folder = Path(sys.argv[3])
predictor = TabularPredictor("lung_cancer", eval_metric="log_loss", path=str(folder / "fitted"), verbosity=0)
started = time.perf_counter()
predictor.fit(
    train,
    hyperparameters={name: {} for name in ("GBM", "CAT", "XGB", "RF", "XT")},
    num_bag_folds=5,
    ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
)
result = {
    "seconds": time.perf_counter() - started,
    "bytes": sum(path.stat().st_size for path in (folder / "fitted").rglob("*") if path.is_file()),
    "risks": predictor.predict_proba(test)["yes"].tolist(),
    "models": predictor.model_names(),
}
(folder / "result.json").write_text(json.dumps(result))
