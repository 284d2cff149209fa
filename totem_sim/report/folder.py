"""A report's folder, which always holds one whole report, and whatever else is kept there."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from totem_sim.errors import InputError
from totem_sim.files import (
    DRAFT_SUFFIX,
    check_new_folder,
    check_output,
    checksum,
    claim_output,
    locked,
    names_in,
    undisturbed,
    write_outputs,
)

NUMBERS = "report.json"  # its "kind" is KIND, and its "files" are the report's other files
KIND = "totem-sim report"
BOARD_FILE, ADVICE_FILE = "board.toml", "advised.toml"
# So that a report is known to be unedited on another machine too, where no cache remembers it.
_CHECKSUMS = ".checksums"
_OWN_FILE = re.compile(r"[\w-][\w.-]*\.\w+")  # an edited list can name nothing outside the folder


def claim(folder: Path) -> None:
    """Refuse, before any game is played, a folder that a report could not be put into."""
    check_new_folder(folder, "a report")
    for name in _earlier_files(folder):
        claim_output(folder / name, _holds(folder / name))


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put a report in the place of the folder's earlier one. Reports at once take turns."""
    with locked(folder, wait=True), undisturbed():
        contents: dict[str, bytes | None] = dict.fromkeys(sorted(_earlier_files(folder)))
        contents |= files
        for name in contents:
            check_output(folder / name, _holds(folder / name))
        for draft in folder.glob(f".*{DRAFT_SUFFIX}"):  # what a kill left
            draft.unlink()
        own = []
        with suppress(OSError):
            listing = (folder / _CHECKSUMS).read_bytes()
            own = [checksum(listing), *listing.decode("ascii", "replace").split()]
        contents[_CHECKSUMS] = "".join(
            f"{checksum(files[n])}  {n}\n" for n in sorted(files)
        ).encode()
        # This goes last, so that it is never missing and the next report can mend what a kill left.
        contents[NUMBERS] = contents.pop(NUMBERS)
        write_outputs({folder / name: content for name, content in contents.items()}, own)


def _holds(path: Path) -> str | None:
    """What a report's file holds, as `claim_output` names it. A folder in its place is refused."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where the report has a file; move it")
    return "board" if path.name == BOARD_FILE else None


def _earlier_files(folder: Path) -> set[str]:
    """The files of the report that a folder holds. A folder with anything but one is refused."""
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        numbers = json.loads((folder / NUMBERS).read_bytes())
        if numbers["kind"] == KIND:
            return {NUMBERS, *filter(_OWN_FILE.fullmatch, numbers["files"])}
    is_first_report_killed = any(folder.glob(f".*{DRAFT_SUFFIX}"))
    visible = names_in(folder)
    if visible and not is_first_report_killed:
        raise InputError(
            f"{folder} holds something other than a report ({visible[0]}); choose another folder"
        )
    return set()
