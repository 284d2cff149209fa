"""Each command keeps its released JSON keys, units and CSV columns. Never record them again.

The record holds the first few items of each list, and no sentences. Keys and items may be added.
"""

import json
import shlex

import pytest

from tests.release.games import FILES

RELEASED = json.loads((FILES / "outputs.json").read_text())
# Figures whose released method was wrong (docs/statistics.md has the right one). They keep their
# keys and units, so they must stay within this distance.
CORRECTED = {
    # The best and the worst arrangement were chosen on too few games, so the range ran low.
    "placement": {
        ".arrangements.games": 20_000,
        ".rate.": 0.04,
        **dict.fromkeys((".best_minus_worst", ".choosing_gain", ".spite_cost"), 0.05),
        ".variance_share": 0.01,
        ".best.": 0,  # it may be other squares
    },
    "young": {".placement_gap.": 0.3},
    "robustness": {"[placement]": 15},
}


def differences(released, found, path, corrected):
    if isinstance(released, dict):
        for key, value in released.items():
            if not isinstance(found, dict) or key not in found:
                yield f"{path}.{key} is gone"
            else:
                yield from differences(value, found[key], f"{path}.{key}", corrected)
    elif isinstance(released, list):
        for item in released:
            place = f"{path}[{item['finding']}]" if "finding" in str(item) else path
            tried = [list(differences(item, other, place, corrected)) for other in found]
            yield from min(tried, key=len, default=[f"{path} is empty"])
    elif released != found:
        room = next((room for part, room in corrected.items() if part in path), None)
        is_far = isinstance(released, int | float) and found != pytest.approx(released, abs=room)
        if room is None or is_far:
            yield f"{path} was {released!r}, and is {found!r}"


@pytest.mark.parametrize("command", RELEASED)
def test_a_command_keeps_its_keys_units_and_columns(command, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    released, words = RELEASED[command], shlex.split(command)
    status, out, err = run(*words, "--json", *(["--csv", "t.csv"] if released["columns"] else []))
    assert status == 0, err
    found = json.loads(out)
    assert not list(differences(released["json"], found, "", CORRECTED.get(words[0], {})))
    assert set(released["keys"]) <= found.keys()
    if released["columns"]:
        header = (tmp_path / "t.csv").read_text().partition("\n")[0].split(",")
        assert [name for name in header if name in released["columns"]] == released["columns"]
    assert set(released["files"]) <= {path.name for path in tmp_path.glob("balance/*")}
