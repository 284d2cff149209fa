"""Stored studies give exactly what one unbroken run gives, and play only what is missing."""

import errno
import json
import os
import pickle
import shutil
from collections import Counter

import pytest

import totem_sim
from tests.helpers import GREEDY, ROOT, finish, snapshot, start, wait_until
from totem_sim import InputError, TotemError
from totem_sim.analysis.studies import folder as study_folder
from totem_sim.findings.evidence import Caveat, Note
from totem_sim.findings.goals import Confirmation
from totem_sim.game.board import load_board
from totem_sim.present.tables import tables
from totem_sim.runner.match import Match
from totem_sim.wording.designs import STATUSES

VARIANTS = ["name=big hand_size=4", "young", "colours=red,green,blue"]
TABLE = {"players": "greedy", "for_players": "2,3", "measure": "turns,order_gap,no_move"}
FIXTURE = ROOT / "tests" / "fixtures" / "study-format-1"


@pytest.fixture
def study(tmp_path):
    totem_sim.compare(VARIANTS, games=300, out=tmp_path / "study", **TABLE)
    return tmp_path / "study"


@pytest.fixture
def played(monkeypatch):
    """The games played from now on, by the size of a hand."""
    games = Counter()
    for name in ("play", "record"):

        def counting(match, numbers, real=getattr(Match, name)):  # noqa: B008
            games[match.setup.rules.hand_size] += len(numbers)
            return real(match, numbers)

        monkeypatch.setattr(Match, name, counting)
    return games


def test_a_stored_study_can_be_moved_and_opens_without_playing(study, run, played, tmp_path):
    moved = study.rename(tmp_path / "moved")
    loaded = totem_sim.load(moved)
    assert json.loads(run("compare", "--from", moved, "--json")[1])["ranking"] == loaded.ranking
    assert pickle.loads(pickle.dumps(loaded)).nested() == loaded.nested() and not played
    assert loaded.nested() == totem_sim.compare(VARIANTS, games=300, **TABLE).nested()


@pytest.mark.parametrize(
    "more",
    [
        {"variants": ["hand_size=5"]},
        {"games": 700},
        {"for_players": "2,3,4"},
        {"measure": "turns,skill,placement_gap,blocked"},
        {"goals": "minutes@2<=8"},
    ],
    ids=str,
)
def test_an_extended_study_is_one_run_of_the_whole(study, more):
    extended = totem_sim.compare(out=study, resume=True, **more)
    whole = {"games": 300} | TABLE | more | {"variants": VARIANTS + more.get("variants", [])}
    assert (
        extended.nested() == totem_sim.compare(**whole).nested() == totem_sim.load(study).nested()
    )


def test_a_new_variant_plays_only_itself_and_the_baseline(study, played):
    totem_sim.compare(out=study, resume=True)
    assert not played
    totem_sim.compare("name=big hand_size=5", out=study, resume=True, jobs=1)
    assert played.keys() == {3, 5} and played[3] <= played[5]
    (big, *others) = totem_sim.load(study).variants
    assert (big.name, big.result.setup.rules.hand_size, len(others)) == ("big", 5, 2)


def test_a_study_holds_its_own_board_and_rules(tmp_path):
    board, rules = tmp_path / "b.toml", tmp_path / "r.toml"
    board.write_text(load_board("small").to_toml().replace("small", "mine"))
    rules.write_text('card.hop = "ell:3x1:jump"\nplayer1.young = true')
    options = {"players": GREEDY, "games": 100}
    whole = totem_sim.compare([rules, "board=large"], board=board, **options | {"games": 200})
    totem_sim.compare([rules, "board=large"], board=board, out=tmp_path / "s", **options)
    board.unlink(), rules.unlink()
    assert totem_sim.compare(out=tmp_path / "s", resume=True, games=200).nested() == whole.nested()
    assert tmp_path.name.encode() not in (tmp_path / "s" / "_manifest.json").read_bytes()


def test_a_sweep_is_stored_and_extended(tmp_path, run):
    totem_sim.sweep("hand_size=2,3", players=GREEDY, games=100, out=tmp_path)
    totem_sim.sweep("hand_size=2..4", games=200, out=tmp_path, resume=True)
    whole = totem_sim.sweep("hand_size=2..4", players=GREEDY, games=200)
    assert totem_sim.load(tmp_path).nested() == whole.nested()
    assert json.loads(run("sweep", "--from", tmp_path, "--json")[1])["answer"] == whole.answer


def test_a_run_or_a_study_is_the_baseline_of_a_new_comparison(tmp_path):
    design = {"players": GREEDY, "board": "small", "settings": {"deck.pass": 2}, "seed": 7}
    totem_sim.simulate(games=5, out=tmp_path / "run", **design)
    totem_sim.compare("young", games=5, out=tmp_path / "study", **design)
    typed = totem_sim.compare("hand_size=4", games=90, **design).nested()
    for name in ("run", "study"):
        assert totem_sim.compare("hand_size=4", stored=tmp_path / name, games=90).nested() == typed


def test_among_many_the_leaders_are_confirmed_on_the_next_seed(run, tmp_path):
    variants = [f"deck.pass={n}" for n in range(12, 24)]
    options = {"players": GREEDY, "games": 300, "measure": "turns", "goals": "turns<=55"}
    result = totem_sim.compare(variants, out=tmp_path, **options)
    assert ["confirmed" in place for place in result.ranking] == [True] * 5 + [False] * 8
    assert [place["variant"] for place in result.ranking[:2]] == ["baseline", "deck.pass=12"]
    fresh = totem_sim.simulate(players=GREEDY, settings={"deck.pass": 12}, games=300, seed=2)
    assert result.ranking[1]["confirmed"][0]["estimate"].value == fresh.turns.value
    out = run("compare", "--from", tmp_path)[1]
    assert "3 more designs" in " ".join(out.split()) and max(map(len, out.splitlines())) <= 100


def test_a_leaders_row_says_what_its_fresh_games_say():
    variants = [f"deck.pass={n}" for n in range(5, 17)]
    options = {"players": GREEDY, "games": 60, "measure": "turns"}
    first = totem_sim.simulate(players=GREEDY, games=60).turns
    changed = 0
    for limit in range(int(first.low) - 2, int(first.high) + 6):
        result = totem_sim.compare(variants, goals=f"turns<={limit}", **options)
        (confirmation,) = (f for f in result.findings if isinstance(f, Confirmation))
        rows = [tuple(row[1:3]) for row in tables(result)[0].rows[:5]]
        assert rows == [(f"{name} +", STATUSES[status]) for name, status in confirmation.outcomes]
        before = [(place.name, place.outcome.status) for place in result.ranked.places[:5]]
        changed += before != list(confirmation.outcomes)
    assert changed


def test_a_stored_study_is_ranked_by_other_goals_without_playing(tmp_path, monkeypatch):
    variants = [f"deck.pass={n}" for n in range(12, 24)]
    options = {"players": GREEDY, "games": 300, "measure": "turns", "out": tmp_path}
    totem_sim.compare(variants, goals="turns<=55", **options)
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", lambda *_: pytest.fail("it played"))
        result = totem_sim.compare(stored=tmp_path, goals="turns>=200")
    assert result.ranking[0]["variant"] == "deck.pass=23" and not result.partial
    assert Note(Caveat.LEADERS_UNCONFIRMED) in result.findings and not result.confirmed
    assert totem_sim.compare(goals="turns>=200", out=tmp_path, resume=True).confirmed


def test_a_gain_that_the_scorecard_calls_clear_ranks_above_the_baseline():
    result = totem_sim.compare(
        ["discard=free"], players=GREEDY, games=300, measure="turns", goals="turns>=200"
    )
    old, new = result.scorecard
    assert new["clear"] and new["estimate"].low < old["estimate"].high
    assert [(e["variant"], e["rank"]) for e in result.ranking] == [
        ("discard=free", 1),
        ("baseline", 2),
    ]


def test_a_design_that_meets_its_goal_only_alone_shows_the_interval_that_it_was_judged_by():
    options = {"players": GREEDY, "games": 300, "measure": "turns"}
    limit = totem_sim.compare(**options).scorecard[0]["estimate"].high + 0.01
    result = totem_sim.compare(["hand_size=1", "hand_size=2"], goals=f"turns<={limit}", **options)
    _, name, status, figure = tables(result)[0].rows[0]
    assert (name, status) == ("baseline", STATUSES["undecided"])
    assert float(figure.rstrip(")").split()[-1]) > limit


@pytest.mark.parametrize("failing", range(1, 8, 2))
def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch, failing):
    writes = []

    def filling(file):
        writes.append(file)
        if len(writes) > failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    options = {"players": GREEDY, "games": 2000, "out": tmp_path, "resume": True, "jobs": 1}
    with monkeypatch.context() as patch, pytest.raises(TotemError, match="No space"):
        patch.setattr(study_folder, "SAVE_SECONDS", 0)
        patch.setattr(os, "fsync", filling)
        totem_sim.compare("young", **options)
    whole = totem_sim.compare("young", players=GREEDY, games=2000)
    assert totem_sim.compare("young", **options).nested() == whole.nested()


def test_after_ctrl_c_the_folder_opens_and_resumes(tmp_path):
    def interrupt(done, total):
        if done > 500:
            raise KeyboardInterrupt

    with pytest.raises(totem_sim.Interrupted):
        totem_sim.compare(VARIANTS, games=3000, out=tmp_path, progress=interrupt, **TABLE)
    assert totem_sim.load(tmp_path).partial
    whole = totem_sim.compare(VARIANTS, games=3000, **TABLE)
    assert totem_sim.compare(out=tmp_path, resume=True).nested() == whole.nested()


def test_after_kill_9_the_folder_opens(tmp_path):
    words = ("--players", "greedy,greedy", "--variant", "young", "--games", "1e9", "--jobs", 1)
    process = start("compare", *words, "--out", tmp_path)
    wait_until(lambda: list(tmp_path.glob("counts-*")), process)
    with pytest.raises(InputError, match="in use"):
        totem_sim.compare(out=tmp_path, resume=True)
    process.kill()
    finish(process)
    assert totem_sim.load(tmp_path).partial and totem_sim.load(tmp_path).games > 1000


def test_a_damaged_file_is_refused_and_then_played_again(study):
    whole = totem_sim.load(study).nested()
    (counts,) = study.glob("counts-*")
    counts.write_bytes(counts.read_bytes()[:-20])
    with pytest.raises(InputError, match="is damaged"):
        totem_sim.load(study)
    assert totem_sim.compare(out=study, resume=True).nested() == whole
    assert totem_sim.load(study).nested() == whole


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resume": False}, "add --resume"),
        ({"seed": 2}, "seed would differ"),
        ({"settings": {"hand_size": 2}}, "hand_size would differ"),
        ({"players": "child"}, "players would differ"),
        ({"games": 100}, "not shortened"),
        ({"variants": "hand_size=9"}, "from 1 to 8"),
    ],
)
def test_a_refusal_leaves_the_files_untouched(study, options, message):
    before = snapshot(study)
    with pytest.raises(InputError, match=message):
        totem_sim.compare(**{"out": study, "resume": True} | options)
    assert snapshot(study) == before


def test_opening_a_study_never_runs_its_player(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran', 'w').close()\ndef play(view): return view.actions[0]"
    (tmp_path / "mine.py").write_text(code)
    options = {"players": "mine.py:play,greedy", "measure": "turns", "games": 30, "out": "s"}
    first = totem_sim.compare("young", **options)
    (tmp_path / "ran").unlink()
    assert totem_sim.load("s").nested() == first.nested()
    with pytest.raises(InputError, match="name that player again"):
        totem_sim.compare(out="s", resume=True, games=40)
    assert not (tmp_path / "ran").exists()
    assert totem_sim.compare(resume=True, **options | {"games": 40}).games == 40


def test_a_study_stored_in_format_1_still_opens_and_plays_on(tmp_path, played):
    copy = shutil.copytree(FIXTURE, tmp_path / "study")
    stored = totem_sim.load(copy)
    assert [place["variant"] for place in stored.ranking] == ["Last round", "baseline", "Small"]
    assert not stored.partial and stored.games == 600
    assert totem_sim.compare(out=copy, resume=True).nested() == stored.nested() and not played
