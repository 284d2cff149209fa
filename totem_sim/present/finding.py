"""Finding the code that presents a result. A new kind of result adds files, and edits none."""

import importlib
import importlib.util
from types import ModuleType


def presenter(folder: str, result: object) -> ModuleType | None:
    """The module of that folder named like the result's class, or like its nearest base."""
    for kind in type(result).__mro__:
        name = f"totem_sim.present.{folder}.{kind.__name__.lower()}"
        if importlib.util.find_spec(name):
            return importlib.import_module(name)
    return None
