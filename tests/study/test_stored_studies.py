"""A stored study gives one fresh run of its last request, and plays only what it lacks."""

import errno
import json
import os
import pickle
import shlex
import shutil
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import totem_sim
from tests.helpers import GREEDY, ROOT, finish, snapshot, start, wait_until
from totem_sim import InputError, TotemError
from totem_sim.game.board import load_board
from totem_sim.runner.match import Match
from totem_sim.study.store import counts as stored_counts

VARIANTS = ["name=big hand_size=4", "young", "colours=red,green,blue"]
TABLE = {"players": "greedy", "for_players": "2,3", "measure": "turns,order_gap,no_move"}
FEW = {"players": GREEDY, "measure": "turns", "games": 20}


@pytest.fixture(scope="module")
def first_study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    totem_sim.compare(VARIANTS, games=100, out=folder, **TABLE)
    return folder


@pytest.fixture
def study(first_study, tmp_path):
    return shutil.copytree(first_study, tmp_path / "study")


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


def table_of(folder, rows):
    lines = [f"{name},{hand_size}\n" for name, hand_size in rows.items()]
    Path(folder, "table.csv").write_text("name,hand_size\n" + "".join(lines))
    return Path(folder, "table.csv")


def names(result):
    return [variant.name for variant in result.variants]


ROWS = st.dictionaries(st.sampled_from("abc"), st.sampled_from([2, 4, 5]), min_size=1, max_size=2)
EDITS = st.fixed_dictionaries(
    {},
    optional={
        "table": ROWS,
        "added": ROWS,
        "more": st.sampled_from([0, 25]),
        "for_players": st.sampled_from(["2", "3,2"]),
        "measure": st.sampled_from(["turns", "no_move,minutes"]),
        "goals": st.sampled_from(["turns<=50", "ties<=2%"]),
        "margin": st.sampled_from([2, 30]),
        "rules": st.just("young"),
    },
)


@settings(max_examples=15)
@given(st.lists(EDITS, min_size=2, max_size=4))
def test_any_edits_and_resumes_give_one_fresh_run_of_the_last_request(edits):
    request = {"players": "greedy", "for_players": "2", "measure": "turns", "games": 40}
    request |= {"rules": "young", "jobs": 1}
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "study")
        totem_sim.compare(out=out, **request)
        for edit in map(dict, edits):
            table, added = edit.pop("table", {}), edit.pop("added", {})
            added = {name: size for name, size in added.items() if name not in table}
            rows = (table or rows) | added
            variants = [table_of(folder, table)] if table else []
            variants += [{"name": name, "hand_size": size} for name, size in added.items()]
            if "more" in edit:
                edit["games"] = request["games"] + edit.pop("more")
            request |= edit
            resumed = totem_sim.compare(variants, out=out, resume=True, **edit)
        fresh = totem_sim.compare(table_of(folder, rows) if rows else (), **request)
        assert resumed.nested() == fresh.nested() == totem_sim.load(out).nested()


def test_a_deleted_row_is_gone_and_costs_no_games_to_put_back(tmp_path, played, caplog):
    both, options = {"few": 2, "many": 5}, FEW | {"out": tmp_path / "study", "resume": True}
    whole = totem_sim.compare(table_of(tmp_path, both), **options)
    assert names(totem_sim.compare(table_of(tmp_path, {"scant": 2}), **options)) == ["scant"]
    assert "no longer has 'few' and 'many'" in caplog.text
    played.clear()
    assert totem_sim.compare(table_of(tmp_path, both), **options).nested() == whole.nested()
    assert not played


@pytest.mark.parametrize("key", ["board", "rules"])
def test_two_files_of_one_name_are_two_variants(tmp_path, key):
    texts = [load_board(name).to_toml() for name in ("small", "large")]
    variants = []
    for folder, text in zip(
        "ab", texts if key == "board" else ["pieces=4", "pieces=6"], strict=True
    ):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.toml").write_text(text)
        variants.append({key: tmp_path / folder / "x.toml"})
    for variant in variants * 2:
        resumed = totem_sim.compare(variant, out=tmp_path / "study", resume=True, **FEW)
    assert names(resumed) == [f"{key}=x.toml", f"{key}=x.toml (2)"]
    assert resumed.nested() == totem_sim.compare(variants, **FEW).nested()


def test_only_a_name_that_the_user_gave_replaces_a_variant(study, played):
    totem_sim.compare(out=study, resume=True)
    assert not played
    result = totem_sim.compare(
        ["name=big hand_size=5", "name=young pieces=4"], out=study, resume=True
    )
    assert names(result) == ["big", "young (2)", "colours=red,green,blue", "young"]
    assert result.variants[0].result.setup.rules.hand_size == 5 and 4 not in played


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pieces = 4", "pieces was 4, not 8"),
        ('seats = "fixed"', "seats was fixed, not shuffled"),
        ("player2.young = true", "players was greedy,greedy:young=true,greedy, not greedy"),
        ("for_players.3.pieces = 4", "pieces@3 was 4, not unset"),
    ],
)
def test_a_rule_that_was_deleted_from_its_file_does_not_hold_on(tmp_path, line, message):
    file, options = tmp_path / "rules.toml", {"out": tmp_path / "study", "resume": True}
    file.write_text(f"hand_size = 5\n{line}")
    first = totem_sim.compare(rules=file, first="red", games=20, **TABLE | options)
    assert totem_sim.compare(**options).nested() == first.nested()
    assert totem_sim.compare(rules=file, **options).nested() == first.nested()
    file.write_text("hand_size = 5")
    with pytest.raises(InputError, match=message):
        totem_sim.compare(rules=file, **options)


def test_a_stored_study_can_be_moved_and_opens_without_playing(study, run, played, tmp_path):
    moved = study.rename(tmp_path / "moved")
    loaded = totem_sim.load(moved)
    assert json.loads(run("compare", "--from", moved, "--json")[1])["ranking"] == loaded.ranking
    assert totem_sim.compare(stored=moved, goals="minutes<=6").ranking[0]["rank"] == 1
    assert pickle.loads(pickle.dumps(loaded)).nested() == loaded.nested() and not played
    assert loaded.nested() == totem_sim.compare(VARIANTS, games=100, **TABLE).nested()


@pytest.mark.parametrize("asked", [("--goal", "interaction>=3"), ("--for-players", "4")], ids=str)
def test_where_games_are_lacking_the_printed_command_plays_them(study, run, played, asked):
    status, _, message = run("compare", "--from", study, *asked)
    assert status and not played
    program, *words = shlex.split(" ".join(message.split()).partition("run: ")[2])
    assert program == "totem-sim" and run(*words)[0] == 0
    assert run("compare", "--from", study, *asked)[0] == 0


def test_a_study_holds_its_own_board_and_rules(tmp_path):
    board, rules = tmp_path / "b.toml", tmp_path / "r.toml"
    board.write_text(load_board("small").to_toml().replace("small", "mine"))
    rules.write_text('card.hop = "ell:3x1:jump"\nplayer1.young = true\nfor_players.2.pieces = 5')
    whole = totem_sim.compare([rules, "board=large"], board=board, **FEW | {"games": 40})
    totem_sim.compare([rules, "board=large"], board=board, out=tmp_path / "s", **FEW)
    board.unlink(), rules.unlink()
    assert totem_sim.compare(out=tmp_path / "s", resume=True, games=40).nested() == whole.nested()
    assert tmp_path.name.encode() not in (tmp_path / "s" / "_manifest.json").read_bytes()


def test_a_sweep_is_stored_and_edited(tmp_path, run):
    totem_sim.sweep("hand_size=2,3", players=GREEDY, games=100, out=tmp_path)
    totem_sim.sweep("hand_size=3..4", games=200, out=tmp_path, resume=True)
    whole = totem_sim.sweep("hand_size=3..4", players=GREEDY, games=200)
    assert totem_sim.load(tmp_path).nested() == whole.nested()
    assert json.loads(run("sweep", "--from", tmp_path, "--json")[1])["answer"] == whole.answer


def test_a_run_or_a_study_is_a_baseline_with_the_rules_for_every_count(tmp_path):
    (tmp_path / "r.toml").write_text(
        "pieces = 7\nfor_players.2.pieces = 4\nfor_players.4.pieces = 5"
    )
    design = {"players": GREEDY, "board": "small", "rules": tmp_path / "r.toml", "seed": 7}
    totem_sim.simulate(games=5, out=tmp_path / "run", **design)
    totem_sim.compare("young", games=5, out=tmp_path / "study", measure="turns", **design)
    options = {"games": 30, "for_players": "2,3,4", "measure": "turns"}
    typed = totem_sim.compare("hand_size=4", **design | options).nested()
    for name in ("run", "study"):
        assert totem_sim.compare("hand_size=4", stored=tmp_path / name, **options).nested() == typed


@pytest.mark.parametrize("failing", [1, 3, 5])
def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch, failing):
    writes = []

    def filling(file):
        writes.append(file)
        if len(writes) > failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    whole = totem_sim.compare("young", **FEW | {"games": 2000})
    options = FEW | {"games": 2000, "out": tmp_path, "resume": True, "jobs": 1}
    with monkeypatch.context() as patch, pytest.raises(TotemError, match="No space"):
        patch.setattr(stored_counts, "SAVE_SECONDS", 0)
        patch.setattr(os, "fsync", filling)
        totem_sim.compare("young", **options)
    assert totem_sim.compare("young", **options).nested() == whole.nested()


def test_after_ctrl_c_the_folder_opens_and_resumes(tmp_path):
    def interrupt(done, total):
        if done > 300:
            raise KeyboardInterrupt

    with pytest.raises(totem_sim.Interrupted):
        totem_sim.compare(VARIANTS, games=1500, out=tmp_path, progress=interrupt, **TABLE)
    assert totem_sim.load(tmp_path).partial
    whole = totem_sim.compare(VARIANTS, games=1500, **TABLE)
    assert totem_sim.compare(out=tmp_path, resume=True).nested() == whole.nested()


def test_after_kill_9_the_folder_opens(tmp_path):
    words = ("--players", "greedy,greedy", "--variant", "young", "--games", "1e9", "--jobs", 1)
    script = (
        "from totem_sim import cli; from totem_sim.study.store import counts; "
        "counts.SAVE_SECONDS = 0.3; cli.main()"
    )
    process = start("compare", *words, "--out", tmp_path, program=("-c", script))
    try:
        wait_until(lambda: list(tmp_path.glob("counts-*")), process)
        with pytest.raises(InputError, match="in use"):
            totem_sim.compare(out=tmp_path, resume=True)
    finally:
        process.kill()
    finish(process)
    assert totem_sim.load(tmp_path).partial and totem_sim.load(tmp_path).games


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
        ({"seed": 2}, "seed was 1, not 2"),
        ({"settings": {"hand_size": 2}}, "hand_size was 3, not 2"),
        ({"players": "child"}, "players was greedy, not child"),
        ({"games": 50}, "not shortened"),
        ({"variants": "hand_size=9"}, "from 1 to 8"),
        ({"goals": "turns@4<=9"}, "no game has that many"),
    ],
)
def test_a_refusal_leaves_the_files_untouched(study, options, message):
    before = snapshot(study)
    with pytest.raises(InputError, match=message):
        totem_sim.compare(**{"out": study, "resume": True} | options)
    assert snapshot(study) == before


def test_opening_a_study_never_runs_its_player(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('ran', 'w').close()\ndef play(view): return view.actions[id(0) * 0]"
    (tmp_path / "mine.py").write_text(code)
    options = {"players": "mine.py:play,greedy", "measure": "turns", "games": 3, "out": "s"}
    options["settings"] = {"max_rounds": 3}
    first = totem_sim.compare("young", **options)
    (tmp_path / "ran").unlink()
    assert totem_sim.load("s").nested() == first.nested()
    with pytest.raises(InputError, match="name that player again"):
        totem_sim.compare(out="s", resume=True, games=4)
    assert not (tmp_path / "ran").exists()
    assert totem_sim.compare(resume=True, **options | {"games": 4}).games == 4
    (tmp_path / "mine.py").write_text(code + " # edited")
    with pytest.raises(InputError, match="has changed since"):
        totem_sim.compare(resume=True, **options | {"games": 4})


def test_functions_of_one_name_are_told_apart_by_their_games(tmp_path):
    def choosing(index):
        return lambda view: view.actions[index * (id(0) > 0)]

    options = FEW | {"settings": {"pieces": 2, "max_rounds": 12}, "board": "small"}
    stored = options | {"out": tmp_path, "resume": True}
    variants = [{"player1": choosing(0)}, {"player1": choosing(-1)}]
    first = totem_sim.compare(variants, **stored)
    assert names(first) == ["player1=<lambda>", "player1=<lambda> (2)"]
    assert totem_sim.compare(variants, **stored).nested() == first.nested()
    with pytest.raises(InputError, match="now goes differently"):
        totem_sim.compare(variants[::-1], **stored)


def test_a_study_stored_in_format_1_still_opens_and_plays_on(tmp_path):
    copy = shutil.copytree(ROOT / "tests" / "fixtures" / "study-format-1", tmp_path / "study")
    stored = totem_sim.load(copy)
    assert [place["variant"] for place in stored.ranking] == ["Last round", "baseline", "Small"]
    assert not stored.partial and stored.games == 600
    assert totem_sim.compare(out=copy, resume=True).scorecard[:3] == stored.scorecard[:3]


@pytest.mark.parametrize("ask", ["compare", "sweep"])
def test_a_precision_is_refused_if_a_fresh_run_would_stop_short_of_the_folder(tmp_path, ask):
    ask = partial(getattr(totem_sim, ask), "pieces=4", players=GREEDY, measure="turns")
    fresh = ask(precision=2.5)
    for name, games in (("enough", fresh.games), ("over", fresh.games + 1)):
        ask(games=games, out=tmp_path / name)
    for _ in range(2):
        assert ask(precision=2.5, out=tmp_path / "enough", resume=True).nested() == fresh.nested()
    before = snapshot(tmp_path / "over")
    with pytest.raises(InputError, match="not shortened"):
        ask(precision=2.5, out=tmp_path / "over", resume=True)
    assert snapshot(tmp_path / "over") == before
    finer = ask(precision=2, out=tmp_path / "over", resume=True)
    assert finer.nested() == ask(precision=2).nested()


def test_under_a_precision_the_variant_that_took_the_most_games_cannot_leave(tmp_path):
    options = {"players": GREEDY, "measure": "turns", "precision": 3}
    stored = options | {"out": tmp_path / "study", "resume": True}
    (tmp_path / "quick.csv").write_text("name,pieces\nquick,4")
    totem_sim.compare("pieces=6", **stored)
    added = totem_sim.compare("max_rounds=25", **stored)
    assert added.nested() == totem_sim.compare(["pieces=6", "max_rounds=25"], **options).nested()
    with pytest.raises(InputError, match="not shortened"):
        totem_sim.compare(tmp_path / "quick.csv", **stored)


def test_the_fewer_games_of_a_count_that_was_dropped_are_not_shown_as_whole(study):
    totem_sim.compare(out=study, resume=True, for_players=2, games=150)
    with pytest.raises(InputError, match="--resume --for-players 2,3"):
        totem_sim.compare(stored=study, for_players="2,3")
