"""Users' files: finding them, reading them, and writing outputs so that nothing is ever lost."""

import errno
import hashlib
import io
import itertools
import logging
import os
import shutil
import signal
import stat
import sys
import threading
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import platformdirs

from totem_sim.errors import InputError, printable, quoted

MAX_FILE_BYTES = 256 * 1024
DRAFT_SUFFIX = ".draft"
LOCK = ".lock"
MANIFEST = "_manifest.json"  # of a stored run; pandas skips names that start with _ or .
STDOUT = Path("-")
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)
_LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir", "lost+found")

StrPath = str | os.PathLike[str]
_log = logging.getLogger("totem_sim")


def user_path(given: StrPath) -> Path:
    """A path as a user gave it, with ~ for the home folder, which not every shell expands."""
    text = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if not isinstance(text, str) or not _can_be_path(text):
        raise InputError(f"{quoted(given)} is not the name of a file or a folder")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own fails on a name like ~old)


def _can_be_path(text: str) -> bool:
    longest_name = max(map(len, Path(text).parts), default=0)
    return "\0" not in text and longest_name <= 255 and len(text) < 4096


def stored_name(given: StrPath) -> str:
    """The name under which a path may appear in an output: never absolute, and always printable.

    A path is named from the working folder if it lies in there, and otherwise by its last part.
    """
    path, here = user_path(given), Path.cwd()
    if path.anchor:
        # From a folder such as /home, the way to a file would still name its owner.
        is_near = path.is_relative_to(here) and here not in user_path("~").parents
        path = path.relative_to(here) if is_near else Path(path.name)
    return printable(path.as_posix())


def cache_folder(*names: str) -> Path | None:
    """A writable folder in the cache, or None where there is none to be had."""
    root = os.environ.get("TOTEM_SIM_CACHE") or platformdirs.user_cache_dir("totem-sim")
    folder = user_path(root).joinpath(*names)
    # Not tempfile's: on Windows, it takes a refusal for a name in use, and tries on and on.
    trial = _draft_of(folder / "trial")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink()
    except OSError:
        return None
    return folder


@dataclass
class _Ledger:
    """A run's files, each with what it holds: "rules", "board", or None for anything else."""

    inputs: set[tuple[Path, str | None]] = field(default_factory=set)
    outputs: dict[Path, str | None] = field(default_factory=dict)
    stdout: TextIO | None = None  # as it was before a user's player's prints were sent elsewhere


# From Python, a result is saved after its run is over, so the whole program counts as one run.
_PROGRAM = _Ledger()
_ledger = ContextVar("ledger", default=_PROGRAM)


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """A run whose outputs are claimed, and whose inputs are read, before any game is played.

    If an output would replace an input, by any path or link, whichever comes second is refused.
    """
    ledger = _ledger.get()
    token = _ledger.set(_Ledger(stdout=sys.stdout) if ledger is _PROGRAM else ledger)
    try:
        yield
    finally:
        _ledger.reset(token)


def read_bytes(given: StrPath, holds: str | None = None, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a user's file. Only an output that `holds` the same may then replace it."""
    path = user_path(given)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 1024:,} KiB")
    ledger = _ledger.get()
    for output, output_holds in ledger.outputs.items():
        _refuse_replacing(path, holds, output, output_holds)
    ledger.inputs.add((path.absolute(), holds))
    return content


def read_text(given: StrPath, holds: str | None = None, limit: int = MAX_FILE_BYTES) -> str:
    """As `read_bytes`, for UTF-8 with any line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(given, holds, limit)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{user_path(given)}: not UTF-8 text; save the file as UTF-8") from None


def check_output(path: Path, holds: str | None = None) -> None:
    """Refuse a file that must not be written. It may replace an input that `holds` the same."""
    if not is_stream(path):
        refuse_in_stored_run(path)
        for source, held in list(_ledger.get().inputs):
            _refuse_replacing(source, held, path, holds)


def claim_output(path: Path, holds: str | None = None) -> None:
    """Check an output, and within `sparing_inputs` keep later inputs and outputs off it."""
    check_output(path, holds)
    ledger, path = _ledger.get(), STDOUT if _is_stdout(path) else path
    if path == STDOUT and path in ledger.outputs:
        raise InputError("only one output, such as --json or --csv -, can go to standard output")
    if any(other.resolve() == path.resolve() for other in ledger.outputs):
        raise InputError(f"{path} is named for two different outputs")
    if ledger is not _PROGRAM:
        ledger.outputs[path] = holds


def claimed_outputs() -> list[Path]:
    return list(_ledger.get().outputs)


def _refuse_replacing(source: Path, held: str | None, output: Path, holds: str | None) -> None:
    is_same_file = source.is_file() and output.is_file() and source.samefile(output)
    if is_same_file and (holds is None or holds != held):
        named = "it" if source.absolute() == output.absolute() else source
        raise InputError(
            f"{output} cannot be written, as this run reads {named}; send the output elsewhere"
        )


def refuse_in_stored_run(output: Path, new_run: Path | None = None) -> None:
    """pandas reads all that lies in a run's folder, but for names that start with _ or a dot."""
    path = output.resolve()
    for folder in (path, *path.parents):
        if _holds_run(folder) or (new_run and folder == new_run.resolve()):
            names = path.relative_to(folder).parts
            if names in ((MANIFEST,), (LOCK,)) or not any(name[0] in "_." for name in names):
                raise InputError(
                    f"{output} cannot be written, as {new_run or folder} is a stored run's folder; "
                    "send the output elsewhere"
                )


def check_new_folder(folder: Path, purpose: str) -> None:
    """Refuse a place where no folder can be made or filled."""
    if folder == STDOUT or (folder.exists() and not folder.is_dir()):
        what = "standard output" if folder == STDOUT else "a file"
        raise InputError(f"{folder} is {what}; {purpose} needs a folder")
    refuse_in_stored_run(folder)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{folder} cannot be written: {nearest} is not a writable folder")


def _holds_run(folder: Path) -> bool:
    with suppress(OSError), (folder / MANIFEST).open("rb") as manifest:
        return b'"kind": "totem-sim' in manifest.read(100)
    return False


def write_output(given: StrPath, content: bytes, holds: str | None = None) -> None:
    """Write a file that a user asked for; see `write_outputs`. The name - is standard output."""
    path = user_path(given)
    check_output(path, holds)
    if _is_stdout(path):
        stdout = _ledger.get().stdout or sys.stdout
        stdout.flush()
        if hasattr(stdout, "buffer"):
            stdout.buffer.write(content)
        else:  # a notebook's
            stdout.write(content.decode())
        stdout.flush()
    elif is_stream(path):
        with path.open("ab") as stream:
            stream.write(content)
    else:
        target = path.resolve() if path.is_symlink() else path
        write_outputs({target: content}, are_designs=holds in ("rules", "board"))


def write_outputs(
    contents: Mapping[Path, bytes | None], own: Collection[str] = (), are_designs: bool = False
) -> None:
    """Like `write_files`, but only our own unedited output is simply replaced.

    Any other file is first kept beside it. Our outputs are known by their checksums, which the
    cache remembers; `own` adds to those. If the cache forgets, a file is kept needlessly.
    A board or a rules file is a design, which a log may name, so another one is always kept.
    """
    known = None if are_designs else cache_folder("outputs")
    copies: dict[Path, Path] = {}
    with ExitStack() as undo:
        for path, content in contents.items():
            if not path.is_file() or not path.stat().st_size:
                continue
            with path.open("rb") as file:
                old = hashlib.file_digest(file, "sha256").hexdigest()
            is_ours = old in own or (known and (known / old).exists())
            if not is_ours and old != checksum(content or b""):
                copies[path] = unused_path(path.with_stem(f"{path.stem}.kept"))
                undo.callback(_drop_needless_copy, copies[path], path, path.stat())
                _write_new(copies[path], path, like=path)
        for content in filter(None, contents.values()):
            if known:
                with suppress(OSError):
                    (known / checksum(content)).touch()
        write_files(contents)
        undo.pop_all()
    for path, copy in copies.items():
        _log.warning(f"{path} may have held your own work, so that is kept as {copy.name}.")


def _drop_needless_copy(copy: Path, original: Path, as_it_was: os.stat_result) -> None:
    with suppress(OSError):
        if os.path.samestat(original.stat(), as_it_was):
            copy.unlink()


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_file(path: Path, content: bytes) -> None:
    """Replace a file of the program's own, whole or not at all, through any link to it."""
    write_files({path.resolve(): content})


def write_files(contents: Mapping[Path, bytes | None]) -> None:
    """Replace all of some files, or none of them. None removes a file, though not the last.

    The new ones are first safely on the disk as hidden drafts. All but the last of the old ones
    then step aside, which fails if a program such as Excel holds one. The last decides the matter.
    """
    *others, last = contents
    drafts = {path: _draft_of(path) for path, content in contents.items() if content is not None}
    old_files = {path: _draft_of(path) for path in others if path.is_symlink() or path.exists()}
    try:
        for path, draft in drafts.items():
            _write_new(draft, contents[path] or b"", like=path)
        with ExitStack() as undo:
            for path, old in old_files.items():
                path.replace(old)
                undo.callback(old.replace, path)
            for path, draft in drafts.items():
                draft.replace(path)
                if path != last and path not in old_files:
                    undo.callback(path.unlink)
            undo.pop_all()
    except OSError as error:
        # Windows says no more than that access is denied. A draft's name would mean nothing.
        is_held = isinstance(error, PermissionError) and drafts[last].exists()
        hint = "; if it is open in another program, close it and try again" if is_held else ""
        raise OSError(error.errno, f"{error.strerror}{hint}", str(path)) from error
    finally:
        _remove(drafts.values())
    _remove(old_files.values())


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}")


def _write_new(new: Path, content: bytes | Path, like: Path) -> None:
    """Put bytes, or a file's, safely on the disk, for the eyes of those who may read `like`."""
    with new.open("xb") as file:
        with suppress(OSError):  # there is no such file yet, or its file system has no modes
            old = like.stat()
            new.chmod(stat.S_IMODE(old.st_mode))
            if sys.platform != "win32":
                os.chown(new, -1 if os.geteuid() else old.st_uid, old.st_gid)
        if isinstance(content, Path):
            with content.open("rb") as original:
                shutil.copyfileobj(original, file)
        else:
            file.write(content)
        file.flush()
        os.fsync(file.fileno())


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device, or where a message goes. None must ever be replaced."""
    return _is_stdout(path) or _is_open_as(path, 2) or path.is_fifo() or path.is_char_device()


def _is_stdout(path: Path) -> bool:
    return path in (STDOUT, Path("/dev/stdout")) or _is_open_as(path, 1)


def _is_open_as(path: Path, descriptor: int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(descriptor)) and not path.is_char_device()
    return False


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
    # A soft lock is a file that exists: a crash or a copy of the folder would leave it in place.
    lock = filelock.FileLock(folder / LOCK, blocking=wait, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InputError(f"{folder} is in use by another totem-sim process") from None
    except (NotImplementedError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
            raise
        _log.warning(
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
