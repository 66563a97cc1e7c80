"""The county study: where mortality is high, how well the models predict it, and what the stack credits."""

import pandas as pd

from lungrisk.archive import Archive
from lungrisk.county.geography import counties
from lungrisk.county.study import REPORTED_R2
from lungrisk.county.table import COLUMNS, FACTORS, RATE, fingerprint
from lungrisk.exhibits import shared
from lungrisk.exhibits.exhibit import Exhibit, p_value, with_interval
from lungrisk.exhibits.figures.common import dots, heatmap, lines
from lungrisk.exhibits.figures.maps import classed, contour, shaded
from lungrisk.exhibits.figures.waterfall import waterfall
from lungrisk.points import LOWERS, RAISES

CAVEAT = "These are associations between counties. They say nothing about any individual."
FACTOR_LABELS = {name: factor.label for name, factor in FACTORS.items()}
_METRICS = {"r2": "R²", "mae": "MAE", "rmse": "RMSE"}
#: The model that is explained.
_STACK = {"model": "stacking", "protocol": "paper"}
_PLAIN = "#D5DADF"
_HOT_SPOTS = {
    -3: ("Cold, 99%", "#14508C"),
    -2: ("Cold, 95%", LOWERS),
    -1: ("Cold, 90%", "#9CC5EA"),
    0: ("Neither", _PLAIN),
    1: ("Hot, 90%", "#F3C08C"),
    2: ("Hot, 95%", RAISES),
    3: ("Hot, 99%", "#8C4200"),
}
_CLUSTERS = {
    3: ("Low rate, low factor", "#14508C"),
    2: ("Low rate, high factor", "#9CC5EA"),
    0: ("Not significant", _PLAIN),
    4: ("High rate, low factor", "#F3C08C"),
    1: ("High rate, high factor", "#8C4200"),
}
_LEVEL_COLOURS = ("#1B2266", "#2277A8", "#7CC5BE", "#E4EBCB")


def _named(values: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """A table by FIPS code, with the counties' names."""
    return pd.concat([counties()["label"][values.index].rename("county"), values], axis=1).reset_index(
        names="fips"
    )


def is_of(study: Archive, data: pd.DataFrame) -> bool:
    return fingerprint(data) == study.meta["data_sha256"]


def predicted(study: Archive) -> Exhibit:
    values = study.table("contributions").set_index("fips")["prediction"]
    reading = f"{RATE} a year, from the stack, which was trained on 70% of these counties. Darker is higher."
    return Exhibit("map", "Predicted rate", reading, _named(values), shaded(values), _STACK)


def observed(data: pd.DataFrame, name: str) -> Exhibit:
    values, column = data[name], COLUMNS[name]
    if column.levels:
        figure = classed(values, dict(enumerate(zip(column.levels, _LEVEL_COLOURS, strict=False))))
        return Exhibit(f"map_{name}", column.label, "The legend names each class.", _named(values), figure)
    about = f"{RATE} a year, age-adjusted; its authors imputed some. " if name == "rate" else ""
    title = "Observed rate" if name == "rate" else column.label
    return Exhibit(f"map_{name}", title, f"{about}Darker is higher.", _named(values), shaded(values))


def hot_spots(study: Archive) -> Exhibit:
    spots = study.table("hot_spots").set_index("fips")
    reading = (
        "Getis-Ord Gi*: where high or low rates cluster, by confidence, with no correction for many tests."
    )
    return Exhibit(
        "hot_spots", "Hot spots of the rate", reading, _named(spots), classed(spots["bin"], _HOT_SPOTS)
    )


def clusters(study: Archive, name: str) -> Exhibit:
    codes = study.table("clusters").set_index("fips")[name]
    reading = "Bivariate local Moran’s I: each county’s rate beside its neighbours’ level of the factor, at p < 0.05."
    title = f"The rate and {FACTOR_LABELS[name]}"
    return Exhibit(f"clusters_{name}", title, reading, _named(codes), classed(codes, _CLUSTERS))


def associations(study: Archive) -> Exhibit:
    rows = study.table("associations")
    shown = rows.assign(factor=rows["factor"].map(FACTOR_LABELS), moran_p=rows["moran_p"].map(p_value))
    return Exhibit(
        "associations",
        "Each factor and the rate",
        "q is the share of the rate’s variance between the factor’s deciles or classes.",
        rows,
        shown.set_axis(["Factor", "Correlation", "q-statistic", "Global Moran’s I", "Its p"], axis=1),
    )


def performance(study: Archive, protocol: str) -> list[Exhibit]:
    labels, rows, where = (
        study.meta["labels"],
        study.table("metrics_by_part", protocol=protocol),
        {"protocol": protocol},
    )
    test = rows.query("part == 'test' and metric == 'r2'").sort_values("value", ascending=False)
    cells = rows.assign(
        cell=with_interval(rows, 2), column=rows["part"].str.capitalize() + " " + rows["metric"].map(_METRICS)
    )
    wide = cells.pivot_table("cell", "model", "column", "first", sort=False).loc[test["model"]]
    return [
        Exhibit(
            "r2",
            "R² on test counties",
            f"Lines are 95% intervals over states. The paper reports {REPORTED_R2} for its stack, on a random split.",
            test,
            dots(test.assign(model=test["model"].map(labels)), "model", "R²", each=30, digits=2),
            where,
            "" if protocol == "honest" else "Optimistic: a test county’s neighbours are trained on.",
        ),
        Exhibit(
            "metrics",
            "Every metric",
            "With 95% intervals. MAE and RMSE are in deaths per 100,000.",
            rows,
            wide.rename(index=labels).reset_index(),
            where,
        ),
    ]


def against_observed(study: Archive, data: pd.DataFrame, model: str, protocol: str) -> Exhibit:
    points = (
        study.table("predictions", model=model)[["fips", protocol]]
        .dropna()
        .rename(columns={protocol: "predicted"})
    )
    points = points.assign(observed=data["rate"][points["fips"]].to_numpy())
    return Exhibit(
        "observed",
        "Observed against predicted",
        "Each point is a test county. On the dotted line the prediction is right.",
        points,
        lines(points, "predicted", "observed", ("Predicted", "Observed"), mode="markers", diagonal=True),
        {"model": model, "protocol": protocol},
    )


def choices(study: Archive, model: str) -> Exhibit:
    rows = study.table("choices", model=model).query("weight != 0")
    reading = "Its members, tuned values and weights in the first random split."
    return Exhibit("choices", "What a model chose", reading, rows, where=_STACK | {"model": model})


def bias_and_variance(study: Archive) -> Exhibit:
    rows = study.table("bias_variance")
    return Exhibit(
        "bias_variance",
        "Bias and variance",
        f"On the first split’s test counties, over {study.meta['settings']['resamples']} refits on 80% of its "
        "training counties. The squared bias includes the noise in the observed rates.",
        rows,
        rows.assign(model=rows["model"].map(study.meta["labels"])),
        {"protocol": "paper"},
    )


def importance(study: Archive) -> list[Exhibit]:
    own, every = study.table("importance", model="stacking"), study.table("importance")
    ranks = (
        every.pivot(index="factor", columns="model", values="value").rank(ascending=False).loc[own["factor"]]
    )
    return [
        Exhibit(
            "importance",
            "Permutation importance",
            "How many times larger the RMSE on test counties is with one factor shuffled.",
            own,
            dots(own.assign(factor=own["factor"].map(FACTOR_LABELS)), "factor", "RMSE, shuffled over intact"),
            _STACK,
        ),
        Exhibit(
            "ranks",
            "Each factor’s rank in each model",
            "1 is the most important. The paper’s stack ranked smoking first. Smoking and poverty go together, so how "
            "the credit is shared between them depends on the model.",
            every,
            heatmap(ranks.rename(index=FACTOR_LABELS, columns=study.meta["labels"]), 0, reverse=True),
            {"protocol": "paper"},
        ),
    ]


def profiles(study: Archive, name: str) -> Exhibit:
    rows = study.table("profiles", factor=name).assign(factor=name)
    if levels := FACTORS[name].levels:
        rows = rows.assign(value=[levels[int(code)] for code in rows["value"]])
    return shared.profiles(rows, (FACTOR_LABELS[name], RATE), _STACK)


def pairs(study: Archive) -> list[tuple[str, str]]:
    return list(study.table("contours")[["factor", "other"]].drop_duplicates().itertuples(False, None))


def two_factors(study: Archive, pair: tuple[str, str]) -> Exhibit:
    rows = study.table("contours", factor=pair[0], other=pair[1])
    grid = rows.pivot(index="other_value", columns="value", values="prediction")
    return Exhibit(
        "contours",
        "Two factors together",
        "The mean predicted rate. Contours that are not parallel show an interaction.",
        rows.assign(factor=pair[0], other=pair[1]),
        contour(grid, (FACTOR_LABELS[pair[0]], FACTOR_LABELS[pair[1]])),
        _STACK,
    )


def contribution(study: Archive, name: str, marked: str) -> Exhibit:
    steps = study.table("contributions").set_index("fips")
    reading = "Deaths per 100,000 that it adds (orange) or takes away (blue)."
    figure = shaded(steps[name], signed=True, marked=marked)
    return Exhibit("contribution", "What one factor adds", reading, _named(steps), figure, _STACK)


def break_down(study: Archive, fips: str, data: pd.DataFrame | None, name: str) -> Exhibit:
    steps = study.table("contributions").set_index("fips")
    own = steps.loc[fips, list(FACTORS)].sort_values(key=abs, ascending=False)
    reading = "The steps sum to its prediction."
    if data is not None and fips in data.index:
        whose = "Observed:" if is_of(study, data) else "This study was run on another table. Yours has"
        reading += f" {whose} {data['rate'][fips]:.1f}."
    figure = waterfall(steps["base"][fips], own.rename(FACTOR_LABELS).to_dict(), "Mean", "Predicted", RATE)
    return Exhibit(name, counties()["label"][fips], reading, _named(steps.loc[[fips]]), figure, _STACK)
