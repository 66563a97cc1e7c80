"""Trying one slice. The image stays in memory, and nothing from it reaches the clinic pages."""

from typing import Any

import numpy as np
import streamlit as st

from lungrisk.archive import Archive
from lungrisk.ct.results import audit_summary
from lungrisk.ct.settings import label_of
from lungrisk.ct.slices import MAX_BYTES, read_slice
from lungrisk.errors import LungRiskError
from lungrisk.ui.charts import table
from lungrisk.ui.ct.setup import RUN
from lungrisk.ui.runs import extra_is_there
from lungrisk.ui.shell import plain

_ORANGE = np.array([255, 140, 20])


@st.cache_resource(max_entries=1, ttl=1800, hash_funcs={Archive: id}, show_spinner="Loading the networks")
def _classifier(study: Archive) -> tuple[Archive, Any]:
    """With its study, which keeps the `id` in the key from being used again."""
    from lungrisk.ct.classifier import Classifier

    return study, Classifier(study)


def show(study: Archive) -> None:
    st.warning(f"**Not for diagnosis.** {plain(audit_summary(study))}", icon=":material/warning:")
    if not extra_is_there("deep"):
        return
    if not RUN.result and not st.toggle(
        "Use the shipped ensemble, downloading its three backbones from huggingface.co if needed"
    ):
        st.markdown("Or run the study first, to try your own ensemble.")
        return
    classify = _classifier(study)[1]
    if not (
        upload := st.file_uploader("A CT slice", ["png", "jpg", "jpeg"], max_upload_size=MAX_BYTES // 2**20)
    ):
        return
    image = read_slice(upload.getvalue())
    try:
        scores, heat = classify(image)
    except LungRiskError as error:
        st.info(plain(error), icon=":material/block:")
        return
    top = scores.loc["fpa"].idxmax()
    rows = scores.reset_index(names="model")
    table(
        "Class scores",
        plain(f"The ensemble's highest is for “{top}”. These are not probabilities of disease."),
        rows,
        "slice",
        rows.assign(model=rows["model"].map(label_of)),
    )
    strength = 0.7 * (heat.clip(0) / max(heat.max(), 1e-12))[..., None]
    overlaid = ((1 - strength) * image.pixels[..., None] + strength * _ORANGE).astype(np.uint8)
    with st.container(horizontal=True):
        st.image(image.pixels, "The slice, as the networks see it", 340, alt="The uploaded slice")
        st.image(
            overlaid,
            "Orange marks the evidence for that class. It does not outline a tumour.",
            340,
            alt="The slice with its class-activation map",
        )
