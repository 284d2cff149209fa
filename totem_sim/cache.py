"""The folder for compiled code and solved tables. Everything in it can be made again."""

import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent


@cache
def fingerprint(*packages: str) -> str:
    """A hash of these packages' sources, so that no edit can meet a stale cache."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((PACKAGE / package).glob("*.py")):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


def cache_folder(*names: str) -> Path | None:
    """A writable folder in the cache, or None where there is none to be had."""
    root = os.environ.get("TOTEM_SIM_CACHE") or platformdirs.user_cache_dir("totem-sim")
    folder = Path(root, *names)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
