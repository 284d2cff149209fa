"""Reading users' small files, and writing files so that a crash never leaves half of one."""

import itertools
import os
import signal
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from totem_sim.errors import InputError

MAX_FILE_BYTES = 256 * 1024
DRAFT_SUFFIX = ".draft"

StrPath = str | os.PathLike[str]


def read_text(path: Path) -> str:
    """The text of a board, rules or player file."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(text.encode()) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1024} KiB")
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
    }
    try:
        yield
    finally:
        for kind, handler in usual.items():
            signal.signal(kind, handler)
        if received:
            signal.raise_signal(received[0])
