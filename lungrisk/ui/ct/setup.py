"""Setting up the CT study."""

import streamlit as st

from lungrisk.ct.settings import BACKBONES, Settings, label_of
from lungrisk.ct.slices import KAGGLE_DATA_SET, find_folder
from lungrisk.ui.runs import Slot, extra_is_there
from lungrisk.ui.shell import errors_shown

RUN = Slot("ct")


def show() -> None:
    if not extra_is_there("deep"):
        return
    backbones = st.multiselect(
        "Backbones (or type any timm name)", BACKBONES, list(BACKBONES), label_of, accept_new_options=True
    )
    fine_tune = st.toggle(
        "Fine-tune whole networks", help="The paper's method. It trains each 21 times, so it needs a GPU."
    )
    epochs = st.number_input("Epochs", 1, 1000, Settings.epochs) if fine_tune else Settings.epochs
    seed = st.number_input("Seed", 0, 2**31, 0)
    folder = find_folder()
    st.markdown(
        "A run downloads the backbones' weights from huggingface.co once. "
        + (
            ""
            if folder
            else f"There is no `ct/` folder under `LUNGRISK_DATA`, so the slices come from Kaggle (`{KAGGLE_DATA_SET}`)."
        )
    )
    if st.button(
        "Run" if folder else "Download and run",
        icon=":material/play_arrow:",
        width=200,
        disabled=RUN.busy,
        key="start",
    ):
        with errors_shown():
            RUN.start(
                "lungrisk.ct.study:run_study", folder, Settings(tuple(backbones), fine_tune, epochs, seed)
            )
            st.rerun()
