"""The model that a visitor's pages use: the server's, or one that they have trained, which only they can see."""

import weakref
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from lungrisk.ui import visitor

if TYPE_CHECKING:
    from lungrisk.scoring.bundle import Bundle

_OWN, _LOST = "own_bundle", "own_bundle_was_lost"
#: By visitor, the model that they chose. A reload begins a new session, which finds it here. This keeps no model
#: alive: one goes when its run has expired and no session uses it.
_chosen: "dict[str, weakref.ref[Bundle]]" = {}
_served: Path | None = None


def serve(folder: Path | None) -> None:
    """Before the server starts: the folder of the bundle that every visitor gets."""
    global _served
    _served = folder and folder.resolve()


def own_bundle() -> "Bundle | None":
    """Return the model that this visitor has trained and chosen, if any."""
    if _OWN not in st.session_state:
        earlier = _chosen.get(visitor.name())
        st.session_state[_OWN] = earlier() if earlier else None
        st.session_state[_LOST] = earlier is not None and st.session_state[_OWN] is None
    return st.session_state[_OWN]


def was_lost() -> bool:
    """Return whether this visitor's model has gone since their last session."""
    if own_bundle() or not st.session_state.get(_LOST):
        return False
    _chosen.pop(visitor.name(), None)
    return True


def current_bundle() -> "Bundle":
    # The launcher imports this module, and the server starts sooner without NumPy.
    from lungrisk.scoring.bundle import load_bundle

    return own_bundle() or load_bundle(_served)


def use(bundle: "Bundle | None") -> None:
    """Use this model on every page, or with None the server's."""
    st.session_state[_OWN], st.session_state[_LOST] = bundle, False
    if bundle:
        _chosen[visitor.name()] = weakref.ref(bundle)
    else:
        _chosen.pop(visitor.name(), None)
