"""Imports point one way."""

import ast
import graphlib
import itertools
import re
import sys
import tomllib

from tests.helpers import ROOT

LAYERS = ["cli", "lab", "report", "kit", "questions"]
LAYERS += ["study", "output", "runner", "sheets", "players", "solver", "engine", "game"]
FOUNDATIONS = ["stats", "cache", "files", "errors", "shell", "version"]  # not about TOTEM


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): set(imports(path))
    for path in (ROOT / "totem_sim").rglob("*.py")
}


def test_no_layer_imports_one_above_it():
    order = ["__main__", "__init__", *LAYERS, *FOUNDATIONS]
    for module, names in MODULES.items():
        for name in names:
            if name == "totem_sim":
                assert module.startswith("totem_sim.cli."), module
            elif name.startswith("totem_sim."):
                assert order.index(name.split(".")[1]) >= order.index(module.split(".")[1]), (
                    module,
                    name,
                )


def test_no_module_imports_itself_by_any_route():
    graph = {
        module: {
            known for name in names for known in (name, name.rpartition(".")[0]) if known in MODULES
        }
        for module, names in MODULES.items()
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_twin_imports_nothing_from_the_product():
    paths = list((ROOT / "tests" / "reference").glob("*.py"))
    assert paths and not [name for path in paths for name in imports(path) if "totem_sim" in name]


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [project["optional-dependencies"][extra] for extra in ("cluster", "lab", "tune")]
    requirements = itertools.chain(project["dependencies"], *extras)
    declared = {re.match(r"[\w-]+", line)[0].replace("-", "_") for line in requirements}
    imported = {name.partition(".")[0] for names in MODULES.values() for name in names}
    assert (
        not imported - declared - sys.stdlib_module_names - {"totem_sim", "bs4"}
    )  # beautifulsoup4
