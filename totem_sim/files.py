"""Reading users' small files, and writing files so that a crash never leaves half of one."""

import os
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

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


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a hidden draft that takes the place of `path` once it is whole and on the disk."""
    draft = path.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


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


def write_text(path: StrPath, text: str) -> None:
    """Replace a text file, whole or not at all."""
    with replacing(Path(path)) as file:
        file.write(text.encode())
