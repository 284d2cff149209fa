"""A report's folder, which always holds one whole report, and whatever else is kept there."""

import ctypes
import json
import logging
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from totem_sim.errors import InputError
from totem_sim.files import (
    DRAFT_SUFFIX,
    claim_output,
    locked,
    names_in,
    undisturbed,
    unused_path,
    write_files,
)

NUMBERS = "report.json"  # its "kind" is KIND, and its "files" are the report's other files
KIND = "totem-sim report"
BOARD_FILE = "board.toml"
_OWN_FILE = re.compile(r"[\w-]+\.\w+")  # so an edited list can name nothing outside the folder
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def claim(folder: Path) -> None:
    """Refuse, before any game is played, a folder that a report could not be put into."""
    for name in _earlier_files(folder):
        if (folder / name).is_dir():
            raise InputError(f"{folder / name} is a folder, where the report has a file; move it")
        claim_output(folder / name, "board" if name == BOARD_FILE else None)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{folder} cannot be written: {nearest} is not a writable folder")


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put a report in the place of the folder's earlier one. Reports at once take turns."""
    with locked(folder, wait=True), undisturbed():
        folder = folder.resolve()
        earlier = _earlier_files(folder)
        for name in files:
            path = folder / name
            if path.is_dir() or (path.exists() and name not in earlier):
                kept = unused_path(path.with_stem(f"{path.stem}.kept"))
                path.rename(kept)
                logging.getLogger("totem_sim").warning(
                    f"The report has a {name} of its own, so yours is now {kept.name}."
                )
        with _stood_in_for(folder, files, earlier) as original:
            _put(original, files, earlier)


def _earlier_files(folder: Path) -> list[str]:
    """The files of the report that a folder holds. A folder with anything but one is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; a report needs a folder")
    visible = names_in(folder)
    if not visible:
        return []
    with suppress(OSError, ValueError, KeyError, TypeError):
        numbers = json.loads((folder / NUMBERS).read_bytes())
        if numbers["kind"] == KIND:
            return [NUMBERS, *filter(_OWN_FILE.fullmatch, numbers["files"])]
    raise InputError(
        f"{folder} holds something other than a report ({visible[0]}); choose another folder"
    )


def _put(folder: Path, files: Mapping[str, bytes], earlier: list[str]) -> None:
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        if draft.is_file():
            draft.unlink()
    # The list goes first, so that the next report can always mend what a kill left.
    write_files({folder / name: files[name] for name in (NUMBERS, *files)})
    for name in set(earlier) - files.keys():
        (folder / name).unlink(missing_ok=True)


@contextmanager
def _stood_in_for(folder: Path, files: Mapping[str, bytes], earlier: list[str]) -> Iterator[Path]:
    """Show a finished twin at the folder's path while the folder itself, yielded, is rewritten.

    Many files cannot be renamed in one step, but two folders can be exchanged in one. They are
    exchanged back because a shell may be standing in the folder. Where the system cannot do this,
    the folder is rewritten where it is.
    """
    twin = folder.with_name(f".{folder.name}{DRAFT_SUFFIX}")
    shutil.rmtree(twin, ignore_errors=True)
    try:
        is_exchanged = False
        if _linked(folder, twin):
            _put(twin, files, earlier)
            is_exchanged = _exchange(folder, twin)
        yield twin if is_exchanged else folder
        if is_exchanged:
            _exchange(folder, twin)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from error
    finally:
        shutil.rmtree(twin, ignore_errors=True)


def _linked(folder: Path, twin: Path) -> bool:
    """Make a twin of hard links, which copies nothing."""
    if sys.platform != "linux":
        return False
    try:
        shutil.copytree(folder, twin, symlinks=True, copy_function=os.link)
    except OSError:
        return False
    return True


def _exchange(one: Path, other: Path) -> bool:
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    paths = _AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other)
    return rename is not None and bool(rename(*paths, _RENAME_EXCHANGE) == 0)
