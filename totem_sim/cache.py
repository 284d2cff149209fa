"""The folder for compiled code and solved tables. Everything in it can be made again."""

import hashlib
import io
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from totem_sim.files import cache_folder, write_file

PACKAGE = Path(__file__).parent
SHELF_BYTES = 2**30


def _hash(package: str) -> str:
    sources = (path.read_bytes() for path in sorted((PACKAGE / package).rglob("*.py")))
    return hashlib.sha256(b"".join(sources).replace(b"\r\n", b"\n")).hexdigest()[:8]


_DECIDING = ("game", "engine", "solver", "players", "runner", "stats", "study", "questions")
_AT_IMPORT = {package: _hash(package) for package in _DECIDING}


def fingerprint(*packages: str) -> str:
    """A hash of these packages' sources; by default, of all that decide a result."""
    return "".join(_AT_IMPORT[package] for package in packages or _AT_IMPORT)


def is_unedited(*packages: str) -> bool:
    """If not, this process may run a mix of old and new code, which must not be cached."""
    return all(_hash(package) == _AT_IMPORT[package] for package in packages)


def entry(shelf: str, sources: Sequence[str], key: str) -> Path | None:
    """The archive for something that these packages make, or None if it cannot be kept."""
    folder = cache_folder(shelf) if is_unedited(*sources) else None
    name = hashlib.sha256(f"{fingerprint(*sources)} {key}".encode()).hexdigest()[:32]
    return folder and folder / f"{name}.zip"


def read(archive: Path) -> dict[str, bytes]:
    """An archive's files; none if it is missing, or fails its checksums."""
    try:
        with zipfile.ZipFile(archive) as opened:
            return {name: opened.read(name) for name in opened.namelist()}
    except Exception:  # damage to a header can raise nearly anything
        return {}


def write(archive: Path, files: dict[str, bytes]) -> None:
    """Keep files, and drop the oldest archives beside them that no longer fit."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as opened:
        for name, data in files.items():
            opened.writestr(name, data)
    with suppress(OSError):  # the cache only saves time
        write_file(archive, content.getvalue())
        room = SHELF_BYTES
        for old in sorted(filter(Path.is_file, archive.parent.iterdir()), key=_age):
            room -= old.stat().st_size
            if room < 0:
                old.unlink()


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    """A scratch folder with an archive's files. What is changed there goes back into it."""
    with tempfile.TemporaryDirectory(prefix="totem-sim-") as scratch:
        folder, before = Path(scratch), read(archive)
        for name, data in before.items():
            if not re.fullmatch(r"\w+/\w[\w.-]*", name):
                continue  # not numba's, and it could lead out of the folder
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
        yield folder
        after = {f"{p.parent.name}/{p.name}": p.read_bytes() for p in folder.glob("*/*")}
        if after != before:
            write(archive, after)


def _age(path: Path) -> float:
    return -path.stat().st_mtime
