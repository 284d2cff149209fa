import errno
import json
import os
import shutil
import signal

import pandas as pd
import pytest

import totem_sim
from tests.helpers import GREEDY, ROOT, SMALL_PARTS, finish, snapshot, start, wait_until
from totem_sim import InputError
from totem_sim.files import MANIFEST
from totem_sim.players.support.roster import BUILT_IN, Strategy
from totem_sim.study.store import folder as stored_folder
from totem_sim.study.store import runs as store
from totem_sim.study.store.runs import RunManifest

OPTIONS = {"players": "greedy,child,greedy", "seed": 7, "settings": {"max_rounds": 28}}
WORDS = ("--players", "greedy,greedy", "--seed", 7)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A finished run of several parts."""
    monkeypatch.setattr(store, "PART_GAMES", 300)
    totem_sim.simulate(out=tmp_path / "run", games=3000, **OPTIONS)
    return tmp_path / "run"


def rows(folder):
    table = pd.read_parquet(folder)
    return table.astype(dict.fromkeys(table.select_dtypes("category"), object))


def assert_like_an_unbroken_run(result, folder, **options):
    whole = totem_sim.simulate(out=folder.with_name("unbroken"), **options)
    assert result.nested() == whole.nested() == totem_sim.load(folder).nested()
    pd.testing.assert_frame_equal(rows(folder), rows(folder.with_name("unbroken")))


def test_a_stored_run_is_the_plain_run_and_each_row_is_its_replay(folder):
    assert totem_sim.load(folder).nested() == totem_sim.simulate(games=3000, **OPTIONS).nested()
    table = pd.read_parquet(folder)
    assert list(table.game) == list(range(3000)) and table.winner.isna().any()
    for row in table.iloc[::150].to_dict("records"):
        replay = totem_sim.replay(row["game"], stored=folder)
        *_, end = replay.scenes()
        assert (row["first"], row["turns"]) == (replay.turns[0]["colour"], len(replay.turns))
        assert replay.winner == (None if pd.isna(row["winner"]) else row["winner"])
        for colour, dealt in replay.deal.items():
            assert row[f"{colour}_heads"].split() == dealt["heads"][1:]
            assert row[f"{colour}_feet"].split() == dealt["feet"]
            assert row[f"{colour}_height"] == end.heights[colour]
            assert (row[f"{colour}_player"] == 2) == (dealt["player"] == "child")


def test_a_run_is_extended_without_naming_its_options_again(folder):
    result = totem_sim.simulate(out=folder, resume=True, games=5000)
    assert_like_an_unbroken_run(result, folder, games=5000, **OPTIONS)


def test_a_run_is_extended_to_a_precision(folder):
    result = totem_sim.simulate(out=folder, resume=True, precision=1)
    assert_like_an_unbroken_run(result, folder, precision=1, **OPTIONS)


def test_a_precision_that_takes_fewer_games_than_are_stored_is_refused(folder):
    before = snapshot(folder)
    with pytest.raises(InputError, match="not shortened"):
        totem_sim.simulate(out=folder, resume=True, precision=10)
    assert snapshot(folder) == before


def test_damaged_missing_and_unlisted_parts_are_put_right(folder):
    first, *_, last = sorted(folder.glob("part-*"))
    content = bytearray(first.read_bytes())
    content[100] ^= 1
    first.write_bytes(content)
    last.rename(folder / "part-0000000003000.parquet")
    with pytest.raises(InputError, match=f"{first.name} is missing or damaged"):
        totem_sim.load(folder)
    assert_like_an_unbroken_run(
        totem_sim.simulate(out=folder, resume=True), folder, games=3000, **OPTIONS
    )


@pytest.mark.parametrize("failing", range(2, 8))
def test_a_full_disk_at_any_write_loses_nothing(tmp_path, monkeypatch, failing):
    folder, writes, fsync = tmp_path / "run", [], os.fsync

    def filling(file):
        writes.append(file)
        if len(writes) > failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(file)

    totem_sim.simulate(games=1, **OPTIONS)  # so that only the run writes
    with (
        monkeypatch.context() as patch,
        pytest.raises(totem_sim.TotemError, match=r"No space.*--resume"),
    ):
        patch.setattr(store, "PART_GAMES", 300)
        patch.setattr(os, "fsync", filling)
        totem_sim.simulate(out=folder, games=9000, **OPTIONS)
    assert totem_sim.load(folder).partial
    assert list(pd.read_parquet(folder).game[:3]) in ([], [0, 1, 2])
    assert_like_an_unbroken_run(
        totem_sim.simulate(out=folder, resume=True), folder, games=9000, **OPTIONS
    )


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_survives_a_signal_and_keeps_other_processes_out(tmp_path, kind):
    folder = tmp_path / "run"
    process = start(
        "simulate", *WORDS, "--games", "1e9", "--out", folder, "--json", program=SMALL_PARTS
    )
    try:
        wait_until(
            lambda: (folder / MANIFEST).exists() and RunManifest.read(folder).stored, process
        )
        with pytest.raises(InputError, match="in use by another"):
            totem_sim.simulate(out=folder, resume=True)
    finally:
        process.send_signal(kind)
    status, out, _ = finish(process)
    kept = totem_sim.load(folder)
    assert kept.partial and len(pd.read_parquet(folder, columns=["game"])) >= kept.games
    if kind != signal.SIGKILL:
        assert (status, json.loads(out)["games"]) == (130, kept.games)
    result = totem_sim.simulate(out=folder, resume=True, games=kept.games + 1000)
    assert (
        result.nested() == totem_sim.simulate(players=GREEDY, seed=7, games=result.games).nested()
    )
    assert pd.read_parquet(folder, columns=["game"]).game.equals(pd.Series(range(result.games)))


def newer_format(folder, monkeypatch):
    (folder / MANIFEST).write_text(
        (folder / MANIFEST).read_text().replace('"format": 1', '"format": 2')
    )


def edited_seed(folder, monkeypatch):
    (folder / MANIFEST).write_text(
        (folder / MANIFEST).read_text().replace('"seed": 7', '"seed": 6')
    )


@pytest.mark.parametrize(
    ("options", "change", "message"),
    [
        ({"resume": False}, None, "already holds a run"),
        (
            {"seed": 8, "settings": {"hand_size": 4}},
            None,
            "seed was 7, not 8; hand_size was 3, not 4",
        ),
        ({"board": "small"}, None, "board was standard, not small"),
        ({"players": "greedy,child:mistakes=0.5,greedy"}, None, "players was greedy,child,greedy"),
        ({"games": 10}, None, "not shortened"),
        ({}, newer_format, "newer format 2"),
        ({}, edited_seed, "checksum"),
        ({}, lambda folder, _: (folder / MANIFEST).unlink(), "holds something else"),
        ({}, lambda _, patch: patch.setattr(stored_folder, "RULES_VERSION", 2), "rules version 1"),
        (
            {},
            lambda _, patch: patch.setitem(BUILT_IN, "greedy", Strategy("", version=2)),
            "greedy has changed",
        ),
    ],
)
def test_a_refusal_leaves_the_files_untouched(folder, monkeypatch, options, change, message):
    if change:
        change(folder, monkeypatch)
    before = snapshot(folder)
    with pytest.raises(InputError, match=message):
        totem_sim.simulate(out=folder, **{"resume": True} | options)
    assert snapshot(folder) == before


def test_opening_a_run_never_runs_its_player(tmp_path):
    trace, file, folder = tmp_path / "ran", tmp_path / "mine.py", tmp_path / "run"
    file.write_text(
        f"open({str(trace)!r}, 'w').close()\ndef first(view):\n    return view.actions[id(0) * 0]"
    )
    options = {"players": f"{file}:first:young=true,greedy"}
    totem_sim.simulate(out=folder, games=5, **options)
    trace.unlink()
    assert totem_sim.load(folder).by_player.player[0] == "mine.py:first:young=true"
    for attempt in (
        lambda: totem_sim.replay(stored=folder),
        lambda: totem_sim.simulate(out=folder, resume=True),
    ):
        with pytest.raises(InputError, match="name that player again"):
            attempt()
    assert totem_sim.simulate(out=folder, resume=True, games=6, **options).games == 6
    file.write_text(file.read_text() + " # edited")
    with pytest.raises(InputError, match="has changed since"):
        totem_sim.replay(stored=folder, **options)
    assert not trace.exists()


def test_a_player_whose_data_has_changed_is_refused(tmp_path):
    data, folder = tmp_path / "choice.txt", tmp_path / "run"

    def reader(view):
        is_late = view.turn > 20  # so that the stored games are not unlike from their first move
        return view.actions[int(data.read_text()) * is_late]

    data.write_text("0")
    options = {"players": [reader, "greedy"], "settings": {"max_rounds": 30}}
    totem_sim.simulate(out=folder, games=9, **options)
    assert totem_sim.simulate(out=folder, resume=True, games=12, **options).games == 12
    data.write_text("-1")
    before = snapshot(folder)
    for attempt in (
        lambda: totem_sim.simulate(out=folder, resume=True, games=20, **options),
        lambda: totem_sim.replay(stored=folder, **options),
    ):
        with pytest.raises(InputError, match="now goes differently, so reader has changed"):
            attempt()
    assert snapshot(folder) == before


def test_a_run_that_names_its_player_by_an_absolute_path_opens_without_it(tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "own-players-1", tmp_path, dirs_exist_ok=True)
    folder, players = tmp_path / "file", [f"{tmp_path / 'mine.py'}:play", "greedy"]
    manifest = RunManifest.read(folder)
    manifest.config.players = players
    manifest.write(folder)
    assert totem_sim.load(folder).to_dict()["config"]["players"] == ["mine.py:play", "greedy"]
    totem_sim.simulate(out=folder, resume=True, players=players)
    assert str(tmp_path) not in (folder / MANIFEST).read_text()


def test_a_stored_game_takes_at_most_16_bytes(tmp_path):
    totem_sim.simulate(players=["greedy"] * 4, games=100_000, out=tmp_path / "run")
    assert sum(map(len, snapshot(tmp_path / "run").values())) <= 16 * 100_000


def test_a_run_stored_in_format_1_still_opens(tmp_path):
    """Never regenerate this fixture: every later release must open it as it is."""
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / "run-format-1", tmp_path / "run")
    loaded, table = totem_sim.load(folder), pd.read_parquet(folder)
    assert (loaded.games, loaded.unfinished, loaded.tally.wins("colour")) == (60, 23, [13, 6, 18])
    assert loaded.turns.value == pytest.approx(table.turns[table.winner.notna()].mean())
    assert loaded.to_dict()["config"]["settings"]["extra_cards"] == [0, 1]


def test_new_cards_and_unequal_totems_are_stored_resumed_and_replayed(tmp_path):
    folder, players = tmp_path / "run", "greedy:pieces=2,child:pieces=5:hand_size=4,greedy"
    options = {"players": players, "settings": {"card.queen": "straight:any + diagonal:any"}}
    totem_sim.simulate(out=folder, games=20, **options)
    result = totem_sim.simulate(out=folder, resume=True, games=40)
    assert_like_an_unbroken_run(result, folder, games=40, **options)
    for row in pd.read_parquet(folder).iloc[::4].to_dict("records"):
        for colour, dealt in totem_sim.replay(row["game"], stored=folder).deal.items():
            assert row[f"{colour}_heads"] == " ".join(dealt["heads"][1:])
            assert row[f"{colour}_feet"] == " ".join(dealt["feet"])
    with pytest.raises(InputError, match=r"card\.queen was straight:any\+diagonal:any, not ell"):
        totem_sim.simulate(out=folder, resume=True, settings={"card.queen": "ell:3x1"})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pieces = 4", "pieces was 4, not 8"),
        ('first = "red"', "first was red, not random"),
        ("player1.young = true", "players was greedy:young=true,greedy, not greedy,greedy"),
        ("for_players.2.pieces = 4", "pieces@2 was 4, not unset"),
        ("for_players.2.player1.young = true", "player1.young@2 was true, not unset"),
    ],
)
def test_a_rule_that_was_deleted_from_its_file_does_not_hold_on(tmp_path, line, message):
    file, folder = tmp_path / "rules.toml", tmp_path / "run"
    file.write_text(f"hand_size = 5\n{line}")
    typed = {"players": GREEDY, "seats": "fixed", "board": "small"}
    totem_sim.simulate(out=folder, rules=file, games=10, **typed)
    for games, given in enumerate([{}, {"rules": file}, typed, typed | {"rules": file}], 11):
        result = totem_sim.simulate(out=folder, resume=True, games=games, **given)
    assert result.nested() == totem_sim.simulate(rules=file, games=14, **typed).nested()
    file.write_text("hand_size = 5")
    for given in ({"rules": file}, {"settings": {"hand_size": 5}}):
        with pytest.raises(InputError, match=message):
            totem_sim.simulate(out=folder, resume=True, **given)
