"""Saved games, and the house rules wherever one game is shown."""

import json

import pandas as pd
import pytest

import totem_sim
from totem_sim import Game

EFFECTS = {"effect.ell": "bump", "effect.straight_any": "swap", "effect.pass": "skip"}
EFFECTS |= {"effect.straight1": "again", "turn_order": "rotating"}


def saved_game(path, pushes):
    game = Game(2, players="human:hand_size=4,greedy", settings={"pieces": 3}, first="player1")
    while not game.over and pushes:
        choice = totem_sim.advise(game, games=300).actions[0]
        game.push((choice.card, choice.to))
        pushes -= 1
    game.save(path)
    return game


@pytest.mark.parametrize("pushes", [0, 2, 99])
def test_a_saved_game_is_shown_and_reviewed_finished_or_not(pushes, run, tmp_path):
    game, words = (
        saved_game(tmp_path / "g.json", pushes),
        ("replay", "--saved", tmp_path / "g.json"),
    )
    plain = json.loads(run(*words, "--json")[1])
    assert (plain["turns"], plain["setup"], plain["winner"]) == (game.turns, game.deal, game.winner)
    assert ("is not over" in plain["answer"]) == (pushes < 99) != game.over
    words += ("--review", "--games", 300)
    status, out, err = run(*words, "--json", "--html", tmp_path / "g.html")
    assert status == 0, err
    reviewed = json.loads(out)
    assert ("from here" in reviewed["answer"]) != game.over
    assert "a person goes on to play as planner does" in reviewed["warnings"][0]
    assert "human:hand_size=4 and greedy" in " ".join(run(*words)[1].split())
    assert run(*words, "--step")[1].count("Chances: red") == len(game.turns) + 1


def test_advise_takes_a_saved_game_as_it_stands_or_at_a_turn(tmp_path):
    game = saved_game(path := tmp_path / "g.json", 2)
    assert (
        totem_sim.advise(saved=path, games=900).actions == totem_sim.advise(game, games=900).actions
    )
    assert totem_sim.advise(saved=path, turn=1, games=900).position == game.before(1).as_seen()
    saved_game(path, 99)
    with pytest.raises(totem_sim.InputError, match="name one of its turns"):
        totem_sim.advise(saved=path)


@pytest.mark.parametrize("flag", ["--game 0", "--players 3", "--set pieces=4", "--from run"])
def test_a_saved_game_takes_no_other_set_up(flag, run, tmp_path):
    Game().save(tmp_path / "g.json")
    status, _, err = run("replay", "--saved", tmp_path / "g.json", *flag.split())
    assert status == 2 and f"{flag.split()[0]} cannot go with it" in err


def test_reviewing_a_saved_game_runs_no_code(tmp_path):
    trace, bot = tmp_path / "ran", tmp_path / "bot.py"
    bot.write_text(f"open({str(trace)!r}, 'w').close()\ndef last(view): return view.actions[-1]\n")
    saved = Game(players="human,greedy", first="player2", settings={"pieces": 3}).to_dict()
    saved["config"]["players"][1], saved["config"]["player_versions"][1] = f"{bot}:last", "abc"
    (tmp_path / "g.json").write_text(json.dumps(saved))
    review = totem_sim.replay(saved=tmp_path / "g.json", review=True, games=200)
    assert not trace.exists() and "runs no code" in review.warnings[0]


def test_every_effect_missed_turn_and_round_is_told(run, tmp_path):
    words = ["--players", "random,random,random", "--board", "small", "--csv", tmp_path / "t.csv"]
    words += [word for pair in EFFECTS.items() for word in ("--set", "=".join(pair))]
    out = " ".join(run("replay", *words, "--set", "max_rounds=120")[1].split())
    turns = out[out.index("The deal") :]
    table = pd.read_csv(tmp_path / "t.csv")
    phrases = {"again": "gains an extra turn", "skip": "next turn away"}
    phrases |= {"swap": "swaps places with", "bump": "sends "}
    for effect, phrase in phrases.items():
        assert turns.count(phrase) == (table.effect == effect).sum() > 0
    bump = table[table.effect == "bump"].iloc[0]
    assert f"sends {bump.effect_colour} home" in out
    assert 0 <= turns.count("next turn away") - turns.count("misses a turn") <= 2
    assert "Round 2 begins" in out


def test_rounds_are_told_only_where_the_start_moves():
    for order, starters in (("fixed", []), ("rotating", ["blue", "red", "blue"])):
        game = totem_sim.replay(
            players="greedy,greedy", first="red", settings={"turn_order": order}
        )
        news = [turn.told().partition(" Round ")[2] for turn in game.played_turns[:6]]
        begun = [f"{n} begins, with {colour} to move." for n, colour in enumerate(starters, 2)]
        assert list(filter(None, news)) == begun
