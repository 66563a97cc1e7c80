"""The model that a visitor's pages use: the server's, or one that they have trained, which only they can see."""

from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    from lungrisk.scoring.bundle import Bundle

_OWN = "own_bundle"
_served: Path | None = None


def serve(folder: Path | None) -> None:
    """Before the server starts: the folder of the bundle that every visitor gets."""
    global _served
    _served = folder and folder.resolve()


def own_bundle() -> "Bundle | None":
    return st.session_state.get(_OWN)


def current_bundle() -> "Bundle":
    # The launcher imports this module, and the server starts sooner without NumPy.
    from lungrisk.scoring.bundle import load_bundle

    return own_bundle() or load_bundle(_served)


def use(bundle: "Bundle | None") -> None:
    st.session_state[_OWN] = bundle
