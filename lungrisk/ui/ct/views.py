"""The CT page's tabs."""

from collections.abc import Callable, Sequence

import streamlit as st

from lungrisk.archive import Archive
from lungrisk.ct.gallery import Picture, gallery
from lungrisk.ct.results import audit_summary
from lungrisk.ct.settings import PROTOCOLS, label_of
from lungrisk.ct.slices import find_folder
from lungrisk.exhibits import ct
from lungrisk.prose import sentence
from lungrisk.ui.charts import Row, show, show_all
from lungrisk.ui.controls import pick
from lungrisk.ui.ct import trial
from lungrisk.ui.shell import plain

_WIDTH = 184


def _pictures(title: str, pictures: Sequence[Picture]) -> None:
    with st.container(width="content", gap="xsmall"):
        st.markdown(f"**{title}**")
        with st.container(horizontal=True, gap="xsmall"):
            for pixels, caption, is_drawn in pictures:
                words = f"{sentence(caption)}{' (drawn)' if is_drawn and len(pictures) == 1 else ''}"
                st.image(pixels, plain(words), _WIDTH, alt=f"{title}: {words}")


def _slices(study: Archive) -> None:
    found = gallery(find_folder(), study)
    if found.classes[0].is_drawn:
        st.markdown(
            "**These are drawn illustrations, not scans.** The data set does not ship; with it here, you see its slices."
        )
    with st.container(horizontal=True, gap="medium"):
        _pictures("Each class", found.classes)
        _pictures("A heat map", [found.heat])
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        if found.duplicates:
            _pictures("One image, twice", found.duplicates)
        heat = "A heat map marks the evidence for a class; it does not outline a tumour."
        st.markdown(f"{plain(audit_summary(study))} {heat}", width=640)


def _audit(study: Archive) -> None:
    show(ct.widening(study))
    for number, group in enumerate(gallery(find_folder(), study).groups, 1):
        _pictures(f"Sample group {number}", group)
    show_all([*ct.audit(study), *ct.files(study)])


def _protocol() -> str:
    return pick("Protocol", PROTOCOLS, "ct_protocol", PROTOCOLS.__getitem__, width=340)


def _models(study: Archive) -> None:
    show(ct.accuracy(study))
    with Row() as row:
        protocol = _protocol()
    show_all([*ct.results(study, protocol), *ct.backbones(study)], row)


def _one_model(study: Archive) -> None:
    with Row() as row:
        protocol, model = (
            _protocol(),
            pick("Model", study.table("metrics")["model"].unique(), "ct_model", label_of, "fpa", 280),
        )
    show_all(ct.one_model(study, model, protocol), row)


def _training(study: Archive) -> None:
    with Row() as row:
        model = pick("Backbone", study.table("costs")["model"], "ct_backbone", label_of, width=240)
    show_all(ct.training(study, model), row)


VIEWS: dict[str, Callable[[Archive], None]] = {
    "Slices": _slices,
    "Audit": _audit,
    "Models": _models,
    "Errors and curves": _one_model,
    "Training": _training,
    "Try a slice": trial.show,
}
