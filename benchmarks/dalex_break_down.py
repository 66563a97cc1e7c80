"""Runs in an environment of its own, because dalex needs an older pandas: FOLDER holds the model and rows."""

import pickle
import sys
import time
import warnings
from pathlib import Path

import dalex
import numpy as np
import pandas as pd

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
started = time.perf_counter()
results = [
    explainer.predict_parts(pd.DataFrame([row], columns=names), type="break_down").result for row in rows
]
seconds = (time.perf_counter() - started) / len(rows)
steps = [result.set_index("variable_name")["contribution"][names].to_numpy(float) for result in results]
np.savez(folder / "dalex.npz", seconds=seconds, steps=steps)
