"""Running a player's file in a package of its own, so that two may each have a `helpers`."""

import atexit
import builtins
import importlib
import importlib.abc
import re
import shutil
import sys
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

from totem_sim.engine.jit import caching_in
from totem_sim.players.own.neighbours import SourceFile

PRIVATE_PREFIX = re.compile(r"totem_sim_player_\w+\.")


def load(sources: Sequence[SourceFile]) -> ModuleType:
    """Run a player's file."""
    package = _Package(sources)
    sys.meta_path.insert(0, package)  # it stays, as a function may import when it is called
    return importlib.import_module(f"{package.name}.{sources[0].name}")


class _Package(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.name = f"totem_sim_player_{uuid.uuid4().hex}"
        self._sources = {f"{self.name}.{source.name}": source for source in sources}
        self._sources[self.name] = SourceFile("", "", "", True)
        # numba's cache names a function's module, which nobody else could import by this name.
        self._cache = tempfile.mkdtemp(prefix="totem-sim-")
        atexit.register(shutil.rmtree, self._cache, ignore_errors=True)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._sources:
            return None
        return ModuleSpec(name, self, is_package=self._sources[name].is_package)

    def exec_module(self, module: ModuleType) -> None:
        source = self._sources[module.__name__]
        module.__file__ = source.file
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        with caching_in(self._cache):
            exec(compile(source.text, source.file, "exec"), vars(module))

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = f"{self.name}.{name.partition('.')[0]}"
        if level or top not in self._sources:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[top]
