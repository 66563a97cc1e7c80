"""Setting up the CT study."""

import streamlit as st

from lungrisk.archive import Archive
from lungrisk.ct.settings import BACKBONES, Settings, label_of
from lungrisk.ct.slices import KAGGLE_DATA_SET, find_folder
from lungrisk.ui.runs import Runs, extra_is_there
from lungrisk.ui.shell import errors_shown

RUNS = Runs("ct")


@st.dialog("New run", width="medium")
def show(shown: Archive) -> None:
    start = Settings(**shown.meta["settings"])
    if not extra_is_there("deep"):
        return
    backbones = st.multiselect(
        "Backbones (or type any timm name)",
        list(dict.fromkeys([*BACKBONES, *start.backbones])),
        start.backbones,
        label_of,
        accept_new_options=True,
    )
    fine_tune = st.toggle(
        "Fine-tune whole networks",
        start.fine_tune,
        help="The paper's method. It trains each 21 times, so it needs a GPU.",
    )
    epochs = st.number_input("Epochs", 1, 1000, start.epochs) if fine_tune else Settings.epochs
    seed = st.number_input("Seed", 0, 2**31, start.seed)
    folder = find_folder()
    st.markdown(
        "A run downloads the backbones' weights from huggingface.co once. "
        + (
            "It uses the slices that are on this server, and any `patients.csv` among them."
            if folder
            else f"There is no `ct/` folder under `LUNGRISK_DATA`, so the slices come from Kaggle (`{KAGGLE_DATA_SET}`)."
        )
    )
    if st.button(
        "Run" if folder else "Download and run",
        icon=":material/play_arrow:",
        width=200,
        disabled=RUNS.busy,
        key="start",
    ):
        with errors_shown():
            RUNS.start(
                f"{len(backbones)} backbones, {'fine-tuned' if fine_tune else 'frozen'}, seed {seed}",
                "lungrisk.ct.study:run_study",
                folder,
                Settings(tuple(backbones), fine_tune, epochs, seed),
            )
            st.rerun()
