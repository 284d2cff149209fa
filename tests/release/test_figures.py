"""Each command gives the figures, JSON keys and CSV columns of release 1.2.0.

Never record them again. A record has only what the manual promised, and some items of a long list.
Keys and items may be added. A sentence is "<text>", and whatever a search chose is "<any>".
"""

import csv
import json
import math
import shlex
import shutil

import pytest

from tests.release.games import SECOND, THIRD

RELEASED = json.loads((THIRD / "outputs.json").read_text())
UNORDERED = ("ranking", "scorecard", "findings", "goals", "rows")


def differences(then, now, path=""):
    if then == "<any>":
        return
    if isinstance(then, dict) and isinstance(now, dict):
        yield from (f"{path}.{key} is gone" for key in then.keys() - now.keys())
        for key in then.keys() & now.keys():
            yield from differences(then[key], now[key], f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list):
        yield from list_differences(then, now, path)
    elif not is_same(then, now):
        yield f"{path} was {then!r}, and is {now!r}"


def list_differences(then, now, path):
    if not any(isinstance(item, dict) for item in then) and len(then) != len(now):
        yield f"{path} was {then}, and is {now}"
        return
    for item in then:
        tried = [list(differences(item, other, path)) for other in now]
        nearest = min(tried, key=len, default=[f"{path} lacks {item}"])
        yield from nearest
        if not nearest and not path.endswith(UNORDERED):
            now = now[tried.index(nearest) + 1 :]


def is_same(then, now):
    if then == "<text>":
        return isinstance(now, str)
    if isinstance(then, float) and isinstance(now, int | float):
        return math.isclose(then, now, rel_tol=1e-5, abs_tol=1e-9)  # records have six digits
    return then == now


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def short_name(command):
    return f"{command.split()[0]}-{list(RELEASED).index(command)}"


@pytest.mark.parametrize("command", RELEASED, ids=short_name)
def test_released_output(command, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(THIRD, tmp_path, dirs_exist_ok=True))
    for name in ("playtests.csv", "position.toml"):
        shutil.copy(SECOND / name, tmp_path)
    released = RELEASED[command]
    table = ["--csv", "t.csv"] if "rows" in released else []
    status, out, err = run(*shlex.split(command), "--json", *table)
    assert status == released["status"], f"{command}: {err}"
    now = {"status": status, "json": json.loads(out)}
    if table:
        with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
            now["rows"] = [{k: cell(v) for k, v in row.items()} for row in csv.DictReader(file)]
    found = list(differences(released, now))
    assert not found, "\n".join([command, *found[:30]])


@pytest.mark.parametrize(
    "change",
    [
        {"rate": 0.5001},
        {"rate": None},
        {"reason": None},
        {"interval": [3, 4, 5]},
        {"turns": [{"to": "b2"}, {"to": "a1"}]},
        {"turns": [{"to": "a1"}, {}]},
    ],
)
def test_another_figure_key_or_order_is_noticed(change):
    then = {"rate": 0.5, "interval": [3, 4], "turns": [{"to": "a1"}, {"to": "b2"}]}
    now = then | {"reason": "Any words.", "new": 1}
    assert not list(differences(then | {"reason": "<text>"}, now))
    assert list(differences(then | {"reason": "<text>"}, now | change))
