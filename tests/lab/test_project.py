"""The project's folder: its files, its history and its journal."""

import errno
import itertools
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import totem_sim
from tests.helpers import ROOT
from totem_sim.errors import InputError, TotemError
from totem_sim.game.board import load_board
from totem_sim.lab.browser_storage import Stored, bring_in
from totem_sim.lab.design import Blueprint, Sketch
from totem_sim.lab.project import Project
from totem_sim.lab.state import Extras, State

FIXTURES = ROOT / "tests" / "fixtures"
STORED = json.loads(
    json.loads((FIXTURES / "release-2" / "lab-storage.json").read_text())["totem-lab-1"]
)
SMALL = Sketch.of(load_board("small"))
STANDARD = Blueprint()


def stored(design):
    """The release's page said only in words that its board came from a reconstruction."""
    return Blueprint(**design | {"board": design["board"] | {"reconstruction": True}}).checked()


def design_with(board=STANDARD.board, people=(), **keys):
    keys = {key.replace("__", ".").replace("_at_", "@"): value for key, value in keys.items()}
    return Blueprint.from_set_keys(board, keys, people)


# Its files cannot be mixed with those of LACKING: only `search` has a budget.
SEARCHING = design_with(SMALL, hand_size=4, player1="search", player1__budget=9, first="player2")
LACKING = design_with(player1__lacks="route", card__knight="ell:2x1:jump", extra_cards="0,1")
FAMILY = design_with(
    people=["Zoé", "Smith, Ann #1", "=Bo"], pieces_at_3=6, player1__young_at_3=True
)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "my game")
    project.open(None, ())
    return project


def change(project, after, before=None, step=None):
    step = step or f"tab.{len(project.view()['past'])}"
    return project.update(lambda state: state.change(step, before or state.design, after))


def design_of(project):
    return Blueprint(**Project(project.folder).view()["design"])


def contents(project):
    return {path.name: path.read_bytes() for path in project.folder.glob("[!.]*.*")}


def test_the_command_line_reads_the_files_as_they_are(project, run):
    change(project, design_with(SMALL, pieces=6, player2="child", player2__hand_size=5))
    board, rules = project.folder / "board.toml", project.folder / "rules.toml"
    words = ["--board", board, "--rules", rules, "--players", "planner,child", "--games", 10]
    config = json.loads(run("simulate", *words, "--json")[1])["config"]
    assert config["players"] == ["planner", "child:hand_size=5"]
    assert (config["board"]["name"], config["settings"]["pieces"]) == ("small", 6)


def test_an_unfinished_board_survives_and_the_command_line_says_what_it_lacks(project):
    sketch = Sketch(name="attic", grid=["R.r.", "....", ".x..", "...."])
    change(project, design_with(sketch))
    (project.folder / "lab.json").unlink()
    assert design_of(project).board == sketch
    with pytest.raises(InputError, match="no centre square"):
        load_board(project.folder / "board.toml")


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("owner", "name", "failure"),
    [(Path, "replace", Killed()), (os, "fsync", OSError(errno.ENOSPC, "No space left on device"))],
)
def test_a_save_that_is_cut_short_anywhere_leaves_one_whole_design(
    owner, name, failure, project, monkeypatch
):
    change(project, SEARCHING)
    usual, outcomes = getattr(owner, name), []
    for allowed in range(6):
        calls = itertools.count()

        def failing(*given, calls=calls, allowed=allowed):
            if next(calls) >= allowed:
                raise failure
            return usual(*given)

        with monkeypatch.context() as patch, suppress(type(failure)):
            patch.setattr(owner, name, failing)
            change(project, LACKING)
        assert {"board.toml", "rules.toml"} <= contents(project).keys()
        assert Project(project.folder).open(None, ()) == []
        outcomes.append(design_of(project))
        for kind, text in outcomes[-1].files().items():
            assert (project.folder / f"{kind}.toml").read_text() == text
        change(project, SEARCHING)
    assert outcomes == [SEARCHING, *[LACKING] * 5]


def test_a_file_edited_outside_is_taken_up_and_its_comments_are_kept(project):
    rules, seen = project.folder / "rules.toml", project.view()["revision"]
    assert project.view(seen) is None
    typed = b"\xef\xbb\xbf# Ask Ann\r\nHand_Size = 5\r\nplayer4.young = TRUE\r\n"
    rules.write_bytes(typed)
    view = project.view(seen)
    assert Blueprint(**view["design"]) == design_with(hand_size=5, player4__young=True)
    change(project, design_with(SMALL), before=STANDARD)
    assert rules.read_bytes() == typed
    notes = project.update(lambda state: state.undo(view["past"][-1]))["notes"]
    assert design_of(project) == design_with(SMALL)
    assert "rules.kept.toml" in notes[0] and contents(project)["rules.kept.toml"] == typed
    rules.write_text(rules.read_text() + "pieces = 5\n")  # its comment is the lab's own
    assert not change(project, LACKING)["notes"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("board.toml", b'name = "a"\ngrid = "R?"', "'?' at b1"),
        ("board.toml", b"\xff\xfe", "not UTF-8"),
        ("rules.toml", b"hand_size = 99", "hand_size must be"),
        ("rules.toml", b'player1 = "mine.py:f"', "unknown setting"),
        ("lab.json", b"<<<<<<< HEAD", "not valid JSON"),
        ("lab.json", b'{"design": {"players": [{"name": "mine.py:f"}, {}, {}, {}]}}', "unknown pl"),
    ],
)
def test_a_broken_file_is_named_and_never_overwritten(name, text, cause, project):
    change(project, design_with(hand_size=5))
    (project.folder / name).write_bytes(text)
    before = contents(project)
    (note,) = Project(project.folder).open(None, ())
    assert note.startswith(f"{name} cannot be read") and cause in note
    assert project.view()["faults"] == [note]
    for attempt in (lambda: change(project, SEARCHING), lambda: project.open(None, ["young"])):
        with pytest.raises(InputError, match=f"{name} cannot be read"):
            attempt()
    assert contents(project) == before
    assert not project.set_aside()["faults"]
    assert contents(project)[name.replace(".", ".unreadable.")] == text
    assert design_of(project) == design_with(hand_size=5)


def test_a_later_format_and_a_lost_folder_are_left_alone(project):
    (project.folder / "lab.json").write_text('{"format": 3, "more": 1}')
    with pytest.raises(InputError, match="a later release"):
        project.open(None, ())
    shutil.rmtree(project.folder)
    with pytest.raises(TotemError, match="moved or deleted"):
        project.view()
    assert not project.folder.exists()


def test_edits_from_two_places_merge_or_are_refused(project):
    change(project, design_with(hand_size=4), STANDARD, "one.1")
    change(project, design_with(SMALL, pieces=6), STANDARD, "two.1")
    with pytest.raises(InputError, match="the same thing meanwhile"):
        change(project, design_with(hand_size=5, seats="fixed"), STANDARD, "two.2")
    assert design_of(project) == design_with(SMALL, hand_size=4, pieces=6)
    for _ in range(2):  # a request may be sent again
        project.update(lambda state: state.undo("one.1"))
    assert design_of(project) == design_with(SMALL, pieces=6)
    change(project, design_with(hand_size=5), STANDARD, "two.2")
    with pytest.raises(InputError, match="the same thing meanwhile"):
        project.update(lambda state: state.redo("one.1"))

    project.update(lambda state: state.replace(Extras(), Extras(baseline=LACKING)))
    with pytest.raises(InputError, match="changed the baseline meanwhile"):
        project.update(lambda state: state.replace(Extras(), Extras(baseline=SEARCHING)))


def test_two_labs_lose_none_of_each_others_changes(project):
    def count_up(key):
        own = Project(project.folder)
        for copies in range(10, 15):
            before = design_with(**{key: copies - 1}) if copies > 10 else STANDARD
            change(own, design_with(**{key: copies}), before, f"{key}.{copies}")

    with ThreadPoolExecutor() as labs:
        list(labs.map(count_up, ["deck__ell", "deck__pass"]))
    assert design_of(project) == design_with(deck__ell=14, deck__pass=14)
    assert len(project.view()["past"]) == 10


def test_changes_with_one_id_are_one_step_and_the_oldest_are_forgotten(monkeypatch):
    monkeypatch.setattr("totem_sim.lab.state.MAX_STEPS", 3)
    state = State()
    for design in (LACKING, SEARCHING):
        state.change("tab.1", state.design, design)
    state.undo("tab.1")
    assert (state.design, state.past) == (STANDARD, [])
    for rounds in range(4):
        state.change(f"tab.{rounds}", state.design, design_with(max_rounds=rounds + 1))
    assert [state.past[0].id, len(state.past)] == ["tab.1", 3]


def test_another_board_or_other_rules_first_save_the_design(project, tmp_path):
    change(project, LACKING)
    (note,) = project.open(load_board("small"), ())
    (version,) = project.journal.versions()
    assert version.design == LACKING and version.name in note
    assert design_of(project) == LACKING.model_copy(update={"board": SMALL})
    for _ in range(2):
        project.open(None, ["young"])
    assert design_of(project) == design_with(SMALL, alternate=False)
    assert len(project.journal.versions()) == 2
    fresh = Project(tmp_path / "fresh")
    assert fresh.open(load_board("small"), ()) == fresh.journal.versions() == []


def test_compare_reads_the_journal_as_exactly_its_designs(project):
    helped = design_with(SMALL, hand_size=4, player1="greedy", player2__pieces=6, first="player2")
    designs = {"=Débutants;+1": LACKING, 'a "b", c': helped, "plain": STANDARD, "ours": FAMILY}
    for name, design in designs.items():
        project.journal.add(name, "@note", design)
    versions = project.journal.versions()
    assert [(v.name, v.note, v.design) for v in versions] == [
        (name, "@note", design) for name, design in designs.items()
    ]
    assert "\n'=Débutants;'+1,'@note," in project.journal.path.read_text("utf-8")
    other = {"card.queen": "ell:3x1", "first": "red", "pieces": 5, "player2": "greedy"}
    other |= {"player1.young": True, "player3": "child:hand_size=4"}
    unfinished = design_with(Sketch(name="attic", grid=["R..."] + ["...."] * 3))
    project.journal.add("draft", "", unfinished)
    assert project.journal.versions()[0].design == unfinished
    study = totem_sim.compare(project.journal.path, settings=other, for_players=3, games=10)
    played = {column.name: column.setup.to_dict() for (column,) in study.card.by_design[1:]}
    assert played == {name: design.table(3).to_dict() for name, design in designs.items()}
    for name, cause in [(" PLAIN", "already a version"), ("Baseline", "another name")]:
        with pytest.raises(InputError, match=cause):
            project.journal.add(name, "", LACKING)
    for name in ("=Débutants;+1", "draft"):
        project.journal.remove(name)
    assert [version.design for version in project.journal.versions()] == [helped, STANDARD, FAMILY]


def test_a_journal_that_a_spreadsheet_saved_goes_on(project, tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit")
    (tmp_path / "beyond.toml").write_text(SMALL.to_toml())
    project.journal.path.write_bytes(
        "\ufeffTo try\r\n\r\nName;Rules;Hand_size;Board;player1;\r\nÉté;young;4;small;;\r\n"
        f";;;;;\r\nown;;;;{tmp_path}/mine.py:f;\r\nfar;;;../beyond.toml;;\r\n".encode()
    )
    project.journal.add("new", "", LACKING)
    summer, own, far, new = project.journal.versions()
    assert summer.design == design_with(SMALL, hand_size=4, alternate=False)
    assert "only built-in players" in own.fault and "has no file" in far.fault
    assert new.design == LACKING
    project.journal.path.write_text('name,board\n"never closed')
    with pytest.raises(InputError, match=r"versions\.csv cannot be read"):
        project.journal.add("newer", "", LACKING)
    assert project.journal.path.read_text().endswith("never closed")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_journal_is_written_back_as_it_was_typed(encoding, project):
    lines = [
        "To try;;;",
        "",
        "Nom;Hand size;Notes (Ann);Note 2",
        "Été;4;long;fun, though",
        "Old;5;;",
    ]
    project.journal.path.write_bytes("\r\n".join(lines).encode(encoding))
    project.journal.add("Zoé's", "ours", FAMILY)
    project.journal.remove("Old")
    summer, ours = project.journal.versions()
    assert (summer.design, summer.note) == (design_with(hand_size=4), "long; fun, though")
    assert (ours.design, ours.note) == (FAMILY, "ours")
    content = project.journal.path.read_bytes()
    assert content.startswith("To try;;;\r\n".encode(encoding))
    _, _, header, first, added, _ = content.decode(encoding).split("\r\n")
    assert header.startswith(f"{lines[2]};board;") and first == lines[3]
    assert added.startswith("Zoé's;;ours;;versions/")


def test_a_version_follows_its_board_file(project):
    project.journal.add("mine", "", STANDARD)
    seen = project.view()["revision"]
    (project.folder / "versions/board-1.toml").write_text(SMALL.to_toml())
    assert project.view(seen) and project.journal.versions()[0].design == design_with(SMALL)


def test_names_are_part_of_the_design(project):
    rules = project.folder / "rules.toml"
    rules.write_text('people = ["Zoé", "McKay"]\nhand_size = 4\n', "utf-8")
    named = design_with(people=["Zoé", "McKay"], hand_size=4)
    assert design_of(project) == named and named.counts == (2,)
    change(project, design_with(people=named.people, player1__mistakes=0.3))
    assert 'people = ["Zoé", "McKay"]' in rules.read_text("utf-8")
    assert design_of(project).changes_from(named)[-1] == "30% of turns played at random for Zoé"
    step = change(project, FAMILY)["past"][-1]
    assert design_of(project) == FAMILY and FAMILY.counts == (3,)
    project.update(lambda state: state.undo(step))
    project.open(None, ["young"])
    assert design_of(project).people == named.people
    assert design_with(people=["Ann", " "]).counts == (2, 3, 4)


def test_the_browsers_design_comes_whole_into_an_empty_project(project):
    view = bring_in(project, Stored(**STORED))
    assert design_of(project) == stored(STORED["design"])
    assert design_of(project).table(2).labels == ["planner", "child:hand_size=5"]
    assert Blueprint(**view["baseline"]) == stored(STORED["baseline"])
    assert [list(action) for action in view["game"]["actions"]] == STORED["game"]["actions"]
    assert not view["games"]
    project.update(lambda state: state.redo(view["future"][-1]))
    assert design_of(project) == stored(STORED["future"][-1])
    for step in reversed(view["past"] + view["future"]):
        project.update(lambda state, step=step: state.undo(step))
    assert design_of(project) == STANDARD


def test_the_browsers_design_destroys_nothing(project):
    game = {"design": LACKING, "dealt_from": LACKING, "humans": [True, True], "number": 1}
    change(project, LACKING)
    own = project.update(lambda s: s.replace(Extras(), Extras(baseline=SEARCHING, game=game)))
    for _ in range(2):
        view = bring_in(project, Stored(**STORED))
    assert all(view[key] == own[key] for key in ("design", "baseline", "game"))
    assert [version.design for version in project.journal.versions()] == [
        stored(STORED[key]) for key in ("design", "baseline")
    ]
    (saved,) = view["games"]
    assert (
        totem_sim.Game.load(project.shelf.path_of(saved["name"])).game == STORED["game"]["number"]
    )


def test_a_project_of_the_first_format_opens(tmp_path):
    project = Project(shutil.copytree(FIXTURES / "project-1", tmp_path / "project"))
    assert project.open(None, ()) == []
    view, design = project.view(), design_of(project)
    assert (design.board.name, design.settings["card.knight"]) == ("Grenier d'été", "ell:2x1:jump")
    assert design.table(2).labels == ["planner", "child:hand_size=5"]
    assert (view["baseline"]["settings"], len(view["game"]["actions"])) == ({}, 3)
    assert (len(view["past"]), len(view["future"])) == (9, 1)
    assert [(v.name, v.note, v.design) for v in project.journal.versions()] == [
        ("As it began", "", STANDARD),
        ("With a knight", "for Ann, aged six", design),
    ]
    for step in reversed(view["past"]):
        project.update(lambda state, step=step: state.undo(step))
    assert design_of(project) == STANDARD


def test_the_names_of_the_first_format_join_the_design(tmp_path):
    project = Project(shutil.copytree(FIXTURES / "project-1", tmp_path / "project"))
    state = json.loads((project.folder / "lab.json").read_text("utf-8"))
    state["people"] = [{"name": "Ann", "player": "planner"}, {"name": "Zoé", "player": "child"}]
    (project.folder / "lab.json").write_text(json.dumps(state))
    assert project.open(None, ()) == []
    assert design_of(project).people == ["Ann", "Zoé"]
    project.update(lambda state: state.redo(state.future[-1].id))
    assert design_of(project).people == ["Ann", "Zoé"] and len(project.view()["past"]) == 10
