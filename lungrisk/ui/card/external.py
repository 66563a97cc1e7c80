"""The score on other people: the stored external check, and a file that the visitor brings."""

import streamlit as st

from lungrisk.patients.labelled import Labelled, labelled
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.values import listed
from lungrisk.research.card import Card
from lungrisk.research.external import External, validate
from lungrisk.scoring.bundle import Bundle
from lungrisk.ui import tabs, uploads
from lungrisk.ui.card import performance
from lungrisk.ui.charts import heading
from lungrisk.ui.shell import plain

_UPLOAD = "validation_upload"


def stored(_: Card, bundle: Bundle) -> None:
    if not (archive := bundle.validation):
        st.info(
            "No readable external check is stored for this model. `lungrisk validate` writes one beside the bundle."
        )
        return
    meta = archive.meta
    with st.container(border=True):
        st.markdown(f"**{plain(bundle.external_check)}**")
        st.markdown(
            plain(
                f"It has {meta['cases']:,} people with lung cancer, and of the survey's questions it answers {listed(meta['answered'])}. {meta['note']}"
            )
        )
    performance.metrics_table(archive.table("metrics"), "On that cohort")
    performance.calibration_chart(archive.table("calibration"))


def _validated(file: PatientFile, bundle: Bundle) -> tuple[Labelled, External]:
    usable = labelled(file, to_train=False)
    return usable, validate(bundle, usable)


def own_file(_: Card, bundle: Bundle) -> None:
    st.markdown(
        "Test the chance and the score on your own patients: a patient file with a `lung_cancer` column."
    )
    uploads.uploader("A labelled file", _UPLOAD)
    if (
        not uploads.has_upload(_UPLOAD)
        or (file := uploads.uploaded_file(_UPLOAD, needs_outcome=True)) is None
    ):
        return
    usable, result = uploads.derived(file, bundle, _validated)
    st.markdown(usable.note)
    if usable.warning:
        heading("Rows left out", plain(usable.warning), usable.left_out, "left_out")
    if result.warning:
        heading("Rows that repeat the training data", plain(result.warning), result.repeats_table, "repeats")
    performance.metrics_table(result.card.metrics, f"On your {len(usable.cohort):,} patients")
    tabs.show_open(performance.VIEWS, "validation_tab", result.card, bundle)
