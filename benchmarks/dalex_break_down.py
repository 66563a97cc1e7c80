"""Runs in an environment of its own, because dalex needs an older pandas: FOLDER holds the model and rows."""

import pickle
import sys
import time
import warnings
from pathlib import Path

import dalex
import numpy as np
import pandas as pd
from dalex.predict_explanations._break_down.utils import calculate_1d_changes

warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
predict, background, rows = pickle.loads((folder / "model.pickle").read_bytes())
names = [f"x{column}" for column in range(rows.shape[1])]
explainer = dalex.Explainer(
    predict,
    pd.DataFrame(background, columns=names),
    predict_function=lambda model, X: model(X.to_numpy()),
    model_type="regression",
    verbose=False,
)
observations = [pd.DataFrame([row], columns=names) for row in rows]
# Left alone, dalex orders the steps by signed effect. LungRisk orders them by size, so dalex is told to.
effects = [
    calculate_1d_changes(explainer, one).to_numpy(float) - predict(background).mean() for one in observations
]
started = time.perf_counter()
results = [
    explainer.predict_parts(one, type="break_down", order=np.argsort(-abs(effect))).result
    for one, effect in zip(observations, effects, strict=True)
]
seconds = (time.perf_counter() - started) / len(rows)
steps = [result.set_index("variable_name")["contribution"][names].to_numpy(float) for result in results]
np.savez(folder / "dalex.npz", seconds=seconds, steps=steps)
