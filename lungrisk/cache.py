"""The disk cache. It holds public study data and work on them, and never anything that a user uploaded."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

from lungrisk.archive import Archive
from lungrisk.errors import LungRiskError
from lungrisk.paths import cache_folder


def cache_path(kind: str, key: object) -> Path:
    digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()[:20]
    return cache_folder() / kind.replace(" ", "-") / f"{digest}.zip"


def cached(
    kind: str, key: object, compute: Callable[[], Archive], notes: list[str], fresh: bool = False
) -> Archive:
    """The archive for `key`. A cache that is damaged or cannot be written costs time, and adds to `notes`."""
    path = cache_path(kind, key)
    if path.exists() and not fresh:
        try:
            return Archive.load(path, kind, "")
        except LungRiskError:
            notes.append(f"The cached {kind} was damaged, so it was computed again.")
    archive = compute()
    try:
        archive.save(path)
    except OSError as error:
        notes.append(
            f"The {kind} could not be cached ({error.strerror}). Set LUNGRISK_CACHE to a writable folder."
        )
    return archive
