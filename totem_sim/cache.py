"""The folder for compiled code and solved tables. Everything in it can be made again."""

import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent


def _hash(package: str) -> str:
    sources = (
        path.read_text(encoding="utf-8") for path in sorted((PACKAGE / package).rglob("*.py"))
    )
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:8]


_DECIDING = ("game", "engine", "solver", "players", "runner", "stats", "measures", "analysis")
_AT_IMPORT = {package: _hash(package) for package in _DECIDING}


def fingerprint(*packages: str) -> str:
    """A hash of these packages' sources; by default, of all that decide a result."""
    return "".join(_AT_IMPORT[package] for package in packages or _AT_IMPORT)


def is_unedited(*packages: str) -> bool:
    """If not, this process may run a mix of old and new code, which must not be cached."""
    return all(_hash(package) == _AT_IMPORT[package] for package in packages)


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
