"""The tab on how well the models predict."""

import pandas as pd
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.county.models import PROTOCOLS
from lungrisk.county.study import REPORTED_R2
from lungrisk.county.table import fingerprint
from lungrisk.ui.charts import chart, table
from lungrisk.ui.figures.common import dots, lines

_METRICS = {"r2": "R²", "mae": "MAE", "rmse": "RMSE"}


def show(study: Archive, data: pd.DataFrame | None) -> None:
    labels = study.meta["labels"]
    protocol = st.selectbox("Protocol", PROTOCOLS, 0, PROTOCOLS.__getitem__, width=380)
    rows = study.table("metrics_by_part", protocol=protocol).assign(protocol=protocol)
    test = rows.query("part == 'test' and metric == 'r2'").sort_values("value", ascending=False)
    chart(
        "R² on test counties",
        f"Lines are 95% intervals over states. The paper reports {REPORTED_R2} for its stack, on a random split, "
        "where a test county's neighbours are trained on.",
        dots(test.assign(model=test["model"].map(labels)), "model", "R²"),
        test,
        "r2",
    )
    wide = rows.pivot_table("value", "model", ["part", "metric"], sort=False).loc[test["model"]]
    wide.columns = [f"{part.capitalize()} {_METRICS[metric]}" for part, metric in wide.columns]
    table(
        "Every metric",
        "MAE and RMSE are in deaths per 100,000.",
        rows,
        "metrics",
        wide.rename(index=labels).reset_index(),
    )

    model = st.selectbox("Model", labels, list(labels).index("stacking"), labels.__getitem__, width=380)
    if data is not None and fingerprint(data) == study.meta["data_sha256"]:
        points = study.table("predictions", model=model)[["fips", protocol]].dropna()
        points = points.rename(columns={protocol: "predicted"}).assign(
            observed=data["rate"][points["fips"]].to_numpy()
        )
        chart(
            "Observed against predicted",
            "Each point is a test county. On the dotted line the prediction is right.",
            lines(points, "predicted", "observed", ("Predicted", "Observed"), mode="markers", diagonal=True),
            points,
            "observed",
        )
    else:
        st.info(
            "Observed against predicted needs the table that this study was run on; see “Get the data” above."
        )
    choices = study.table("choices", model=model).query("weight != 0")
    table(
        "What it chose",
        "Its members, tuned values and weights in the first random split.",
        choices,
        "choices",
    )
    spread = study.table("bias_variance")
    table(
        "Bias and variance",
        f"On the first split's test counties, over {study.meta['settings']['resamples']} refits on 80% of its "
        "training counties. The squared bias includes the noise in the observed rates.",
        spread,
        "bias_variance",
        spread.assign(model=spread["model"].map(labels)),
    )
