"""A program and files made for release 1.2.0. Never adapt them to a later one."""

import copy
import json
import pickle
import runpy
import shutil
import sys

import pandas as pd
import pytest

import totem_sim
from tests.helpers import snapshot
from tests.release.games import THIRD
from tests.release.test_program import checked, is_estimate
from tests.release.test_second_program import SHORT
from totem_sim import Effect, Game

ENOUGH = SHORT | {"games": 20_000}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(THIRD, tmp_path, dirs_exist_ok=True))
    return tmp_path


def test_load_opens_a_study_and_a_sweep_and_changes_nothing(folder):
    before = snapshot("study")
    study = checked(totem_sim.load("study"), totem_sim.Comparison)
    assert [(v.name, v.result.games) for v in study.variants] == [
        ("Pass the start", 400),
        ("Last round", 400),
        ("Beginners", 400),
    ]
    table = study.table
    turns = table[table.measure == "turns"].pivot(
        index="variant", columns="players", values="value"
    )
    assert turns.loc["Beginners", 2] == pytest.approx(40.1425)
    assert len(checked(totem_sim.load("grid"), totem_sim.Sweep).points) == 4
    assert snapshot("study") == before


def test_compare_takes_a_table_goals_and_a_stored_baseline(folder):
    frame = pd.DataFrame({"name": ["short"], "pieces": [4], "note": ["for Zoé"]})
    found = totem_sim.compare(frame, goals=["turns<=30"], stored="study", games=300)
    assert found.ranking[0]["variant"] == "short" and found.ranking[0]["rank"] == 1
    assert found.fairest in (None, "baseline", "short")
    assert found.to_dict()["variants"][0]["note"] == "for Zoé"


def test_compare_confirms_the_first_five_of_many():
    variants = [{"deck.pass": copies} for copies in range(9, 20)]
    ranking = totem_sim.compare(variants, measure="turns", **SHORT).to_dict()["ranking"]
    assert len(ranking) == 12 and sum("confirmed" in place for place in ranking) == 5


@pytest.mark.parametrize("kind", ["file", "function"])
def test_simulate_and_compare_resume_with_an_own_player(kind, folder, monkeypatch):
    monkeypatch.chdir("own")
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "aid", raising=False)
    player = "mine.py:play" if kind == "file" else runpy.run_path("mine.py")["play"]
    assert totem_sim.load(f"{kind}-run").turns.value == pytest.approx(6.425)
    assert totem_sim.load(f"{kind}-study").variants[0].turns.value == pytest.approx(-0.9)
    more = {"players": [player, "greedy"], "resume": True, "games": 60}
    assert totem_sim.simulate(out=f"{kind}-run", **more).turns.value == pytest.approx(6.75)
    study = totem_sim.compare(out=f"{kind}-study", **more)
    assert study.variants[0].turns.value == pytest.approx(-82 / 60)


def test_a_saved_game_opens_and_goes_on_as_it_would_have(folder):
    saved, game = json.loads((folder / "saved-game.json").read_text()), Game.load("saved-game.json")
    assert game.to_dict().keys() >= saved.keys() and game.deal == saved["deal"]
    assert [turn["to"] for turn in game.turns] == [turn["to"] for turn in saved["turns"]]
    view = game.view()
    assert (view.effects[3], view.effects[7]) == (Effect.BUMP, Effect.SKIP)
    assert len(view.skipped) == 4 and view.round_starter in (0, 1, 2)
    assert not (game.last_round or game.tied or game.stuck) and list(game.missed) == []
    scenes = list(game.scenes())
    assert len(scenes) == len(game.turns) + 1
    scene = scenes[-1]
    assert scene.totems.keys() == scene.heights.keys() == scene.hands.keys() == game.deal.keys()
    assert scene.loose and scene.to_move == game.to_move and scene.round > scenes[0].round
    assert {*scene.arrived, *scene.missed, *scene.skipped} <= game.deal.keys()
    game.save("again.json")
    twins = [Game.load("again.json"), Game.from_dict(saved), copy.deepcopy(game)]
    for each in (pickle.loads(pickle.dumps(game)), *twins, game):
        while not each.over:
            each.push(each.legal_actions()[-1])
        assert (each.winner, len(each.turns)) == ("red", 22)
    game.rewind(0)
    assert not game.over and Game.load("saved-game.json", players="greedy,greedy,child").over


def test_the_command_line_reads_a_lab_project(folder):
    files = {"board": "project/board.toml", "rules": "project/rules.toml"}
    run = totem_sim.simulate(players="greedy,child", games=200, **files)
    assert run.turns.value == pytest.approx(23.22)
    journal = totem_sim.compare("project/versions.csv", measure="turns", games=200)
    assert [(v.name, v.result.turns.value) for v in journal.variants] == [
        ("As it began", pytest.approx(38.67)),
        ("Pour Zoé", pytest.approx(23.22)),
    ]
    assert len(totem_sim.replay(saved="project/games/game-1-edition-turn-6.json").turns) == 6


def test_the_lab_opens_a_project_whole_and_leaves_it_as_it_is(folder):
    from totem_sim.lab.project import Project  # the lab has no public interface but its page

    def files():
        return {path: path.read_bytes() for path in folder.glob("project/**/*.*")}

    before, project = files(), Project(folder / "project")
    project.open(None, ())
    opened = json.dumps(project.view(), ensure_ascii=False)
    for kept in ("Mum", "Zoé", "edition", "tab.1", "game-1-edition-turn-6"):
        assert kept in opened
    assert [v.note for v in project.journal.versions()][-1] == "=shorter, and gentler"
    assert files().items() >= before.items()


def test_check_placement_seats_and_young():
    check = totem_sim.check(["turns<=30"], for_players=[2], seconds_per_turn=5, **ENOUGH)
    assert checked(check, totem_sim.Check).status == "met" and len(check.goals) == 2
    found = totem_sim.placement(**ENOUGH)
    spite = found.spite
    assert is_estimate(spite.turns, spite.victim, spite.turns_change, spite.victim_change)
    assert spite.games > spite.deals > spite.unfinished and found.spite_left_out is None
    assert totem_sim.seats(**SHORT).seatings
    pair = totem_sim.young(for_players=[2], **SHORT).grid[0]
    assert is_estimate(pair.standard, pair.young)
    assert (
        pair.child
        and pair.adult
        and pair.verdict in (None, "enough", "too little", "too much", "unclear")
    )


def test_calibrate_and_handicap_from_a_named_log(folder):
    people = totem_sim.calibrate("family.csv", title=None, games=300).people
    assert [(p.name, p.games, p.wins, p.more_games) for p in people] == [
        ("Leo", 17, 0, 0),
        ("Mum", 21, 15, 0),
        ("Zoe", 18, 2, 0),
        ("Dad", 19, 7, 0),
    ]
    assert all(is_estimate(p.mistakes) and p.player.startswith("planner") for p in people)
    table = totem_sim.handicap(even=True, within=10, log="family.csv", people="Mum,Zoe", games=300)
    assert list(checked(table, totem_sim.EvenTable).names) == ["Mum", "Zoe"]
    assert isinstance(table.met, bool) and table.players and is_estimate(*table.unhelped)
    for step in (table.best, *table.ladder):
        assert isinstance(step.settings, dict) and is_estimate(*step.rates)
        assert sum(rate.value for rate in step.rates) == pytest.approx(1, abs=0.2)
    assert "people = [" in table.rules_toml()


def test_design():
    found = totem_sim.design(8, goals="turns<=60", trials=4, for_players=[2], **SHORT)
    board = checked(found, totem_sim.Designing).boards[0]
    assert board.name in board.toml and board.toml == found.board_toml()
    assert is_estimate(board.measures["turns"], found.best.measures["turns"]) and board.by_count
    assert isinstance(board.met, bool) and isinstance(found.met, bool)
    assert found.scorecard and is_estimate(found.start.measures["turns"])
