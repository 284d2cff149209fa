"""Each command keeps its flags, and the JSON keys, units and CSV columns of the first releases.

Never record them again. The records hold a few items of each list, and no sentences. Keys and
items may be added. Plain counts of seeded games stay exactly as they were. An estimate's method may
improve, so it need only stay of a like size, which another unit would not.
"""

import json
import re
import shlex
import shutil

import pytest

from tests.release.games import FIRST, SECOND, THIRD

RELEASED = json.loads((FIRST / "outputs.json").read_text())
RELEASED |= json.loads((SECOND / "outputs.json").read_text())
FLAGS = json.loads((THIRD / "flags.json").read_text())
ESTIMATE = ("value", "low", "high")
# These say which item of a list is meant, or are plain counts.
EXACT_KEYS = {"variant", "name", "players", "measure", "goal", "habit", "finding", "kind", "wins"}
LIKE_SIZE = 4  # a fraction is 100 times from a percentage, and minutes 6 times from turns


def is_number(value):
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_of_like_size(then, now):
    return not then or 1 / LIKE_SIZE <= abs(now / then) <= LIKE_SIZE


def size(estimate):
    return max(abs(estimate[key] or 0) for key in ESTIMATE)


def differences(then, now, path, is_exact):
    if then is None and not is_exact:  # a search may choose otherwise
        return
    if isinstance(then, dict | list) and type(now) is not type(then):
        yield f"{path} is no longer a {type(then).__name__}"
    elif isinstance(then, dict):
        yield from (f"{path}.{key} is gone" for key in then.keys() - now.keys())
        shared = then.keys() & now.keys()
        if not is_exact and shared >= set(ESTIMATE):
            shared -= set(ESTIMATE)
            became_exact = size(now) == 0 and (then["low"] or 0) <= 0 <= (then["high"] or 0)
            if not became_exact and not is_of_like_size(size(then), size(now)):
                yield f"{path} was {then}, and is {now}"
        for key in shared:
            is_same = is_exact or (key in EXACT_KEYS and then[key] is not None)
            yield from differences(then[key], now[key], f"{path}.{key}", is_same)
    elif isinstance(then, list):
        for item in then:
            tried = [list(differences(item, other, path, is_exact)) for other in now]
            yield from min(tried, key=len, default=[f"{path} is empty"])
    elif not (then == now if is_exact else is_alike(then, now)):
        yield f"{path} was {then!r}, and is {now!r}"


def is_alike(then, now):
    if is_number(then):
        return is_number(now) and (isinstance(then, int) or is_of_like_size(then, now))
    return type(now) is type(then)


def short_name(command):
    return f"{command.split()[0]}-{list(RELEASED).index(command)}"


@pytest.mark.parametrize("command", RELEASED, ids=short_name)
def test_a_command_keeps_its_keys_units_and_columns(command, run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SECOND, tmp_path, dirs_exist_ok=True))
    released, words = RELEASED[command], shlex.split(command)
    columns = released.get("columns", [])
    status, out, err = run(*words, "--json", *(["--csv", "t.csv"] if columns else []))
    assert status == 0, err
    document = json.loads(out)
    is_exact = words[0] in ("simulate", "replay", "par") and "--review" not in words
    assert not list(differences(released["json"], document, "", is_exact))
    assert set(released["keys"]) <= document.keys()
    if columns:
        header = (tmp_path / "t.csv").read_text().partition("\n")[0].split(",")
        assert [name for name in header if name in columns] == columns


@pytest.mark.parametrize(
    "now",
    [
        {"rate": {"value": 52, "low": 50, "high": 54}, "met": True, "wins": 9},
        {"rate": {"value": 0.52, "low": 0.5}, "met": True, "wins": 9},
        {"rate": {"value": 0.52, "low": 0.5, "high": 0.54}, "met": "yes", "wins": 9},
        {"rate": {"value": 0.52, "low": 0.5, "high": 0.54}, "met": True, "wins": 10},
    ],
)
def test_another_unit_key_type_or_count_is_noticed(now):
    then = {"rate": {"value": 0.5, "low": 0.45, "high": 0.55}, "met": False, "wins": 9}
    assert len(list(differences(then, now, "", is_exact=False))) == 1


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command, run):
    status, out, _ = run(*command.split(), "--help")
    assert status == 0
    assert set(FLAGS[command].split()) <= set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", out, re.M))
