"""A player's file, and the modules beside it that it imports. Loads no numba.

They are read once and kept as text, which is what a cluster gets.
"""

import ast
import importlib.util
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from totem_sim.files import read_text, user_path


class SourceFile(NamedTuple):
    name: str  # as it is imported
    file: str
    text: str
    is_package: bool = False


def read_sources(file: str) -> tuple[SourceFile, ...]:
    """A player's file, and then whatever its `import` statements reach in its folder."""
    path = user_path(file)
    text, folder = read_text(path), path.resolve().parent
    # A player in random.py that imports random does not mean itself.
    is_importable = path.stem.isidentifier() and path.stem not in sys.stdlib_module_names
    sources = [SourceFile(path.stem if is_importable else "__player__", str(path), text)]
    tried = {path.stem, "totem_sim"}
    for source in sources:
        for name in _imported(source):
            parent = name.rpartition(".")[0]
            is_reachable = not parent or any(s.name == parent and s.is_package for s in sources)
            if is_reachable and name not in tried:
                tried.add(name)
                sources += _module_sources(folder, name)
    return tuple(sources)


def _imported(source: SourceFile) -> Iterator[str]:
    """Every name that may be a module which this source imports, packages before their members."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, RecursionError):
        return  # loading it will say what is wrong
    home = source.name.split(".") if source.is_package else source.name.split(".")[:-1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start: list[str] = []
            if isinstance(node, ast.ImportFrom):
                start = home[: len(home) + 1 - node.level] if node.level else []
                start += node.module.split(".") if node.module else []
            for alias in node.names:
                parts = start + alias.name.split(".")
                yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _module_sources(folder: Path, name: str) -> list[SourceFile]:
    """What a script in this folder would import under this name, if that lies in the folder."""
    path = folder.joinpath(*name.split("."))
    if name in sys.builtin_module_names:
        return []
    for file in (path / "__init__.py", path.with_name(f"{path.name}.py")):
        if file.is_file():
            return [SourceFile(name, str(file), read_text(file), file.name == "__init__.py")]
    if not path.is_dir():
        return []
    # A folder without __init__.py gives way to an installed module.
    installed = None if "." in name else importlib.util.find_spec(name)
    if installed and installed.origin:
        return []
    return [SourceFile(name, str(path / "__init__.py"), "", True)]
