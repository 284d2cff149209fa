"""The manual's examples run, with fewer games, and its links lead somewhere."""

import re
import shlex

import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim import players
from totem_sim.game.rules import SETTINGS
from totem_sim.players.support.roster import BUILT_IN, Strategy

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TOO_SLOW = ("--cluster", "marks", "even.toml", "report --out", "robustness")  # tested elsewhere
# These install, wait for a browser or take minutes, or their examples have a test of their own.
NOT_RUN = ("README.md", "lab.md", "performance.md", "report.md", "architecture.md")


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.S | re.M)


EXAMPLES = [page.name for page in PAGES if blocks(page, "(?:sh|python)")]


@pytest.mark.parametrize("page", [page for page in EXAMPLES if page not in NOT_RUN])
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        if any(slow in line for slow in TOO_SLOW):
            continue
        words = shlex.split(line.replace("2500000", "25"))[1:]
        words = [str(ROOT / word) if word.startswith("examples/") else word for word in words]
        plays = words[0] not in ("show", "par") and "--precision" not in words
        plays &= "--from" not in words or "--variant" in words
        words += ["--trials", "1"] * (words[0] == "design")
        status, _, err = run(*words, *["--games", 200] * plays)
        assert status == (4 if words[0] == "check" else 0), (line, err)  # too few to decide
    for code in blocks(page, "python"):
        if "SLURM" not in code:
            exec(code, {})


def test_the_example_files_are_read(tmp_path):
    for name, text in zip(("board", "rules", "position"), blocks("files.md", "toml"), strict=True):
        (tmp_path / name).write_text(text)
    run = totem_sim.simulate(board=tmp_path / "board", rules=tmp_path / "rules", games=9)
    config = run.to_dict()["config"]
    assert (config["board"]["name"], config["settings"]["hand_size"]) == ("attic", 4)
    assert totem_sim.Game(position=tmp_path / "position").to_move == "red"
    assert blocks("players.md", "python") == [(ROOT / "examples" / "cautious.py").read_text()]


def test_every_setting_player_and_public_name_is_described():
    assert all(f"`{key.partition('.')[0]}" in text_of("rules.md") for key in SETTINGS)
    assert all(f"### {name}\n" in text_of("players.md") for name in BUILT_IN)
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


@pytest.mark.parametrize("page", PAGES[1:], ids=lambda page: page.name)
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
