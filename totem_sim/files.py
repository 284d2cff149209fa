"""Reading users' small files, and writing files so that a crash never leaves half of one."""

import itertools
import logging
import os
import signal
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from totem_sim.errors import InputError

MAX_FILE_BYTES = 256 * 1024
DRAFT_SUFFIX = ".draft"
LOCK = ".lock"
_LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir", "lost+found")

StrPath = str | os.PathLike[str]


@dataclass
class _Ledger:
    """A run's files, each with what it holds: "rules", "board", or None for anything else."""

    inputs: set[tuple[Path, str | None]] = field(default_factory=set)
    outputs: dict[Path, str | None] = field(default_factory=dict)


_ledger: ContextVar[_Ledger | None] = ContextVar("ledger", default=None)


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """Within this, no output may replace a file that `read_text` reads, by any path or link.

    Outputs are claimed and inputs read before any game is played; whichever is second is refused.
    """
    token = _ledger.set(_ledger.get() or _Ledger())
    try:
        yield
    finally:
        _ledger.reset(token)


def claim_output(path: Path, holds: str | None = None) -> None:
    """Declare a file that will be written. It may replace an input that `holds` the same."""
    if ledger := _ledger.get():
        for source, held in ledger.inputs:
            _refuse_replacing(source, held, path, holds)
        for other, held in ledger.outputs.items():
            if held != holds and other.resolve() == path.resolve():
                raise InputError(f"{path} is named for two different outputs")
        ledger.outputs[path] = holds


def claimed_outputs() -> list[Path]:
    return list((_ledger.get() or _Ledger()).outputs)


def is_same_file(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.samefile(other)


def _refuse_replacing(source: Path, held: str | None, output: Path, holds: str | None) -> None:
    if (holds is None or holds != held) and is_same_file(source, output):
        named = "it" if source == output else source
        raise InputError(
            f"{output} cannot be written, as this run reads {named}; send the output elsewhere"
        )


def read_text(path: Path, holds: str | None = None, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a user's file. Only an output that `holds` the same may then replace it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(text.encode()) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 1024} KiB")
    if ledger := _ledger.get():
        for output, output_holds in ledger.outputs.items():
            _refuse_replacing(path, holds, output, output_holds)
        ledger.inputs.add((path, holds))
    return text


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Replace files, but none until hidden drafts of all of them are safely on the disk."""
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}") for path in contents}
    try:
        for path, draft in drafts.items():
            with draft.open("wb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def write_file(path: StrPath, content: bytes) -> None:
    """Replace a file, whole or not at all, through any link to it."""
    if (ledger := _ledger.get()) and Path(path) not in ledger.outputs:
        for source, held in ledger.inputs:  # late, but nothing is lost to an unclaimed output
            _refuse_replacing(source, held, Path(path), None)
    if is_stream(Path(path)):
        Path(path).write_bytes(content)
    else:
        write_files({Path(path).resolve(): content})


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, such as /dev/stdout, which must never be replaced."""
    return path.is_fifo() or path.is_char_device()


def unused_path(path: Path) -> Path:
    """This path, or the first of name-2, name-3... that would overwrite nothing."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(free for free in itertools.chain([path], numbered) if not free.exists())


def names_in(folder: Path) -> list[str]:
    """The names in a folder, without hidden files and what file managers leave there."""
    names = sorted(path.name for path in folder.glob("[!.]*"))
    return [name for name in names if name.lower() not in _LITTER]


@contextmanager
def locked(folder: Path, wait: bool = False) -> Iterator[None]:
    """Keep other processes out of a folder. The system frees the lock however this one ends."""
    import filelock  # slow to import

    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / LOCK, blocking=wait)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder} is in use by another totem-sim process") from None
    except NotImplementedError:
        logging.getLogger("totem_sim").warning(
            f"{folder} is on a file system without locks: let no other run write to it meanwhile."
        )
    try:
        yield
    finally:
        lock.release()


@contextmanager
def undisturbed() -> Iterator[None]:
    """Put off Ctrl-C and SIGTERM until a short step that must not be split is done."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Python interrupts no other thread
        return
    received: list[int] = []
    usual = {
        kind: signal.signal(kind, lambda number, _: received.append(number))
        for kind in (signal.SIGINT, signal.SIGTERM)
        if signal.getsignal(kind) is not None  # a handler set from C could not be put back
    }
    try:
        yield
    finally:
        for kind, handler in usual.items():
            signal.signal(kind, handler)
        if received:
            signal.raise_signal(received[0])
