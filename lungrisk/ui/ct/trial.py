"""Trying one slice. The image stays in memory, and nothing from it reaches the clinic pages."""

from typing import Any

import streamlit as st

from lungrisk.archive import Archive
from lungrisk.ct.gallery import with_heat
from lungrisk.ct.results import audit_summary
from lungrisk.ct.settings import label_of
from lungrisk.ct.slices import MAX_BYTES, read_slice
from lungrisk.errors import LungRiskError
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.ui import charts
from lungrisk.ui.privacy import file_uploader
from lungrisk.ui.runs import extra_is_there
from lungrisk.ui.shell import errors_shown, plain


@st.cache_resource(max_entries=1, ttl=1800, hash_funcs={Archive: id}, show_spinner="Loading the networks")
def _classifier(study: Archive) -> tuple[Archive, Any]:
    """With its study, which keeps the `id` in the key from being used again."""
    from lungrisk.ct.classifier import Classifier

    return study, Classifier(study)


def _has_weights(study: Archive) -> bool:
    """If they are not here, say which are missing and how to get them. A fine-tuned study holds its own."""
    from lungrisk.ct import weights

    is_frozen = not study.meta["settings"]["fine_tune"]
    if not (missing := [name for name in study.meta["members"] if is_frozen and weights.is_missing(name)]):
        return True
    st.markdown(
        plain(f"The weights of {', '.join(map(label_of, missing))} are not on this machine.")
        + " Download them here, or run this on a machine that is online and copy its Hugging Face cache:"
    )
    st.code("\n".join(map(weights.download_command, missing)), language=None, wrap_lines=True)
    if st.button("Download them from huggingface.co", icon=":material/cloud_download:"):
        with errors_shown(), st.spinner("Downloading"):
            for name in missing:
                weights.fetched(name)
            st.rerun()
    return False


def show(study: Archive) -> None:
    st.warning(f"**Not for diagnosis.** {plain(audit_summary(study))}", icon=":material/warning:")
    if not extra_is_there("deep"):
        return
    if not _has_weights(study):
        return
    if not (
        upload := file_uploader("A CT slice", ["png", "jpg", "jpeg"], max_upload_size=MAX_BYTES // 2**20)
    ):
        return
    image, classify = read_slice(upload.getvalue()), _classifier(study)[1]
    try:
        scores, heat = classify(image)
    except LungRiskError as error:
        st.info(plain(error), icon=":material/block:")
        return
    top = scores.loc["fpa"].idxmax()
    rows = scores.reset_index(names="model")
    reading = f"The ensemble's highest is for “{top}”. These are not probabilities of disease."
    charts.show(
        Exhibit("slice", "Class scores", reading, rows, rows.assign(model=rows["model"].map(label_of)))
    )
    with st.container(horizontal=True):
        st.image(image.pixels_at(), "The slice, made grey and square", 340, alt="The uploaded slice")
        st.image(
            with_heat(image.pixels_at(), heat),
            "Orange marks the evidence for that class. It does not outline a tumour.",
            340,
            alt="The slice with its class-activation map",
        )
