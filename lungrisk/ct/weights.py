"""A backbone's pretrained weights: whether they are here, and fetching them. None of this imports PyTorch."""

from pathlib import Path

import huggingface_hub as hub

from lungrisk.ct.settings import BACKBONES, hub_name, label_of
from lungrisk.errors import LungRiskError

_FILE = "model.safetensors"
#: The hub's own client would try again for a minute.
_PATIENCE_SECONDS = 4


def repository(backbone: str) -> str | None:
    """None for the few that timm fetches from elsewhere."""
    if backbone in BACKBONES:
        return f"timm/{hub_name(backbone)}"
    import timm

    return getattr(timm.get_pretrained_cfg(backbone), "hf_hub_id", None) or None


def stored(backbone: str) -> Path | None:
    found = (name := repository(backbone)) and hub.try_to_load_from_cache(name, _FILE)
    return Path(found) if isinstance(found, str) else None


def is_missing(backbone: str) -> bool:
    return bool(repository(backbone)) and not stored(backbone)


def download_command(backbone: str) -> str:
    return f"hf download {repository(backbone)} {_FILE}"


def fetched(backbone: str) -> Path | None:
    if not (name := repository(backbone)) or stored(backbone):
        return stored(backbone)
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(name, _FILE), timeout=_PATIENCE_SECONDS)
        return Path(hub.hf_hub_download(name, _FILE))
    except Exception:
        raise LungRiskError(
            f"The weights of {label_of(backbone)} could not be downloaded from huggingface.co. On a machine that reaches "
            f"it, run “{download_command(backbone)}”, and copy its Hugging Face cache here."
        ) from None
