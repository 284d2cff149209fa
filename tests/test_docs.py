"""The manual's examples run, with fewer games, and its links lead somewhere."""

import re
import shlex

import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim import players
from totem_sim.game.rules import SETTINGS
from totem_sim.players.support.roster import BUILT_IN, Strategy
from totem_sim.study.measures.catalogue import MEASURES

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
# These install, wait for a browser or take minutes, or their examples have a test of their own.
NOT_RUN = ("lab.md", "performance.md", "architecture.md")
# Given last, so that they outrank a page's own.
LESS_WORK = {
    "design": "--games 40 --trials 1",
    "tune": "--games 40 --trials 2 --set pieces=3",
    "robustness": "--games 40 --boards 1",
    "kit": "--parts rules",
    "show": "",
    "par": "",
}


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.S | re.M)


EXAMPLES = [page.name for page in MANUAL if blocks(page, "(?:sh|python)")]


@pytest.mark.parametrize("page", [page for page in EXAMPLES if page not in NOT_RUN])
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        command, *words = shlex.split(line)[1:]
        words = [ROOT / word if word.startswith("examples/") else word for word in words]
        less = "" if "--from" in words else LESS_WORK.get(command, "--games 40")
        status, _, err = run(command, *words, *less.split())
        assert status in ((3, 4) if command == "check" else (0,)), (line, err)  # too few to pass
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_example_files_are_read(tmp_path):
    for name, text in zip(("board", "rules", "position"), blocks("files.md", "toml"), strict=True):
        (tmp_path / name).write_text(text)
    run = totem_sim.simulate(board=tmp_path / "board", rules=tmp_path / "rules", games=9)
    config = run.to_dict()["config"]
    assert (config["board"]["name"], config["settings"]["hand_size"]) == ("attic", 4)
    assert totem_sim.Game(position=tmp_path / "position").to_move == "red"


def test_every_setting_player_measure_and_public_name_is_described():
    names = {
        "rules.md": [key.partition(".")[0] for key in SETTINGS],
        "players.md": {*BUILT_IN, *totem_sim.View._fields} - {"stream"},
        "compare.md": MEASURES.keys() - {"player2", "player3"},
    }
    for page, expected in names.items():
        assert [name for name in expected if not re.search(rf"`{name}\b", text_of(page))] == []
    described = text_of("python.md") + text_of("players.md")
    for name in set(totem_sim.__all__) - {"__version__"}:
        assert getattr(totem_sim, name) and f"`{name}" in described


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.M)
            assert anchor in [heading.lower().replace(" ", "-").rstrip("?") for heading in headings]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_a_command_can_be_pasted_into_any_shell(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        unquoted = re.sub(r'"[^"$`]*"|  # .*', "", line)
        assert re.fullmatch(r"[\w ./:=+-]*", unquoted), f"use double quotes in: {line}"


def test_the_recipe_for_a_player_works(tmp_path, monkeypatch):
    (tmp_path / "dawdler.py").write_text(blocks("architecture.md", "python")[0])
    monkeypatch.setattr(players, "__path__", [*players.__path__, str(tmp_path)])
    monkeypatch.setitem(BUILT_IN, "dawdler", Strategy("Stays put when it may."))
    game = totem_sim.replay(players="dawdler", settings={"discard": "free", "max_rounds": 9})
    assert [turn["to"] for turn in game.turns] == [None] * 9
