"""Guideline advice and an explainable lung cancer score. A research aid, not a medical device."""

from typing import TYPE_CHECKING, Any

from lungrisk.errors import LungRiskError

if TYPE_CHECKING:
    from lungrisk.clinical.assessment import Assessment, assess

__version__ = "0.2.0"
__all__ = ["Assessment", "LungRiskError", "assess"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lungrisk --help` does not wait for NumPy.
    if name in ("Assessment", "assess"):
        from lungrisk.clinical import assessment

        return getattr(assessment, name)
    raise AttributeError(f"module 'lungrisk' has no attribute {name!r}")
