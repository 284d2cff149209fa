"""What holds for every command that plays games and answers. New ones are found here too."""

import copy
import json
import pickle
import re
import threading
from itertools import pairwise

import pytest

import totem_sim
from totem_sim import Result, cli
from totem_sim.cli import progress, steps
from totem_sim.output.exhibits import Table
from totem_sim.runner.progress import Meter

COMMANDS = sorted(
    name
    for name, command in cli.commands.commands.items()
    if {"games", "csv"} <= {option.name for option in command.params} and name != "check"
)
# What a command cannot do without.
NEEDS = {
    "advise": "--turn 1 --set pieces=6",
    "replay": "--review",
    "calibrate": "log.csv",
    "compare": "--variant young --measure turns,ties,skill,placement_gap,comeback,order_gap",
    "sweep": "--vary hand_size=2,3 --measure placement_gap --measure comeback",
    "tune": "--vary hand_size=2,3",
    "design": "--trials 1 --goal turns<=99",
}
NONSENSE = re.compile(r"\b(nan|inf|None(?! clear)|unknown)\b|\(\s*to\b|\bto\s*\)|about\s+minutes")
FEW = re.compile(r"Too few games to say: it would take about ([\d,]+)\.")
MOST_WORDS, MOST_IN_A_SENTENCE, MOST_LINES = 60, 25, 45
# A designer's own cards, heights and handicaps.
ODD_RULES = (
    "--players greedy:pieces=5,greedy:hand_size=4 --set pieces=7 --set direction=towards "
    "--set card.queen=straight:any+diagonal:any --set deck.queen=2"
)


@pytest.fixture
def answer(run, tmp_path, monkeypatch):
    """A command's result. All that it prints must be short, and make sense."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text("players,turns,winner\n2,58,1\n2,66,2\n")
    results, own_answer = [], Result.answer.fget  # the last one asked for is the command's
    monkeypatch.setattr(Result, "answer", property(lambda r: results.append(r) or own_answer(r)))

    def answer(name, *words):
        words = (name, "--players", "greedy,child", *NEEDS.get(name, "").split(), *words)
        status, out, err = run(*words, "--csv", "t.csv")
        assert status == 0, err
        assert not NONSENSE.search(out) and "reconstruction" in out
        assert max(map(len, out.splitlines())) <= 100 and len(out.splitlines()) <= MOST_LINES
        result = results[-1]
        said = json.loads(json.dumps(result.to_dict(), allow_nan=False))["answer"]
        assert " ".join(out.split()).startswith(said) and len(said.split()) <= MOST_WORDS
        sentences = re.split(r"(?<=[.?]) (?=[A-Z])", said)
        assert max(len(sentence.split()) for sentence in sentences) <= MOST_IN_A_SENTENCE
        return result

    return answer


@pytest.mark.parametrize("name", COMMANDS)
def test_an_answer_is_short_and_rests_on_a_table(name, answer, run):
    games = {"advise": 3000, "placement": 20_000, "replay": 200}.get(name, 600)
    rules = "--players greedy,greedy" if name in ("placement", "calibrate") else ODD_RULES
    result = answer(name, *rules.split(), "--games", games)
    assert not result.doubt and isinstance(result.shown()[0], Table)
    steps.print_result(result, details=True)
    if any(option.name == "plot" for option in cli.commands.commands[name].params):
        totem_sim.save_plot(result, "figure.svg")
    for twin in pickle.loads(pickle.dumps(result)), copy.deepcopy(result):
        assert twin.nested() == result.nested()


@pytest.mark.parametrize("name", COMMANDS)
def test_nothing_is_found_where_no_game_finishes(name, answer):
    said = answer(name, "--games", 40, "--set", "max_rounds=1").answer
    assert re.fullmatch(r"No game finished\. [^.%]*\.", said)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_games_that_happen_to_finish_give_no_verdict(name, answer):
    games, rounds = (3000, 16) if name == "advise" else (400, 21)
    said = answer(name, "--games", games, "--set", f"max_rounds={rounds}").answer
    assert "do not finish" in said.lower()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_tiny_run_says_how_many_games_it_would_take_and_so_many_do(name, answer):
    found = FEW.fullmatch(answer(name, "--games", 1).answer)
    assert found and not FEW.fullmatch(answer(name, "--games", found[1].replace(",", "")).answer)


ANALYSES = {
    "simulate": {},
    "seats": {},
    "luck": {},
    "compare": {"variants": "young", "for_players": "2,3"},
    "young": {},
    "sweep": {"vary": "hand_size=2,3", "measure": "skill"},
    "robustness": {"settings": {"pieces": 3}},  # it solves the game under many readings
    "tune": {"vary": "hand_size=2,3"},
    "design": {"trials": 3, "for_players": 2},
}


@pytest.mark.parametrize("name", ANALYSES)
def test_the_share_done_is_of_the_whole_and_ctrl_c_keeps_what_there_is(name):
    shares, limit = [], 2

    def note(done, total):
        shares.append(meter.share)
        if meter.share > limit:
            raise KeyboardInterrupt

    options = ANALYSES[name] | {"players": "greedy,greedy", "games": 600, "jobs": 1}
    whole = getattr(totem_sim, name)(progress=(meter := Meter(note)), **options)
    assert shares[0] < 0.1 and 0.8 < shares[-1] < 1.001
    assert all(later > share - 0.01 for share, later in pairwise(shares))
    limit = 0.7
    with pytest.raises(KeyboardInterrupt) as cut:
        getattr(totem_sim, name)(progress=(meter := Meter(note)), **options)
    if name != "tune" or isinstance(cut.value, totem_sim.Interrupted):
        assert type(cut.value.result) is type(whole) and cut.value.result.to_dict()["partial"]


@pytest.mark.parametrize("name", sorted({*ANALYSES, "flow", "tournament"} - {"design"}))
def test_stopping_on_precision_gives_the_same_result_for_any_jobs(name):
    options = ANALYSES.get(name, {}) | {"players": "greedy,greedy", "precision": 5}
    a, b = (getattr(totem_sim, name)(jobs=jobs, **options) for jobs in (1, 3))
    assert a.nested() == b.nested()


def test_a_jobs_log_gets_the_share_done_and_the_time_left(monkeypatch):
    lines, written = [], threading.Event()
    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    monkeypatch.setattr(
        progress,
        "print",
        lambda line, **_: (lines.append(line), "left" in line and written.set()),
        raising=False,
    )
    with progress.working() as meter, meter.stage("playing with three", 0.5):
        meter(1, 10)
        meter(5, 10)
        assert written.wait(60)
        (line, *_) = (line for line in lines if "left" in line)
    assert re.fullmatch(r"25\.0% done, about 0:00:\d\d left\. Playing with three\.", line)
