"""What the server refuses, what it keeps from the page, and how it starts and stops."""

import base64
import gc
import importlib.util
import json
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import totem_sim
from tests.helpers import ROOT
from totem_sim import cli
from totem_sim.files import cache_folder
from totem_sim.game import values
from totem_sim.game.board import load_board
from totem_sim.game.rules import SETTINGS, Rules, Setting
from totem_sim.lab import balance, guard, runs
from totem_sim.lab.project import Project
from totem_sim.output.numbers import cell
from totem_sim.runner.match import Match
from totem_sim.runner.setup import Setup


def upload(api, design, kind, text):
    content = base64.b64encode(text if isinstance(text, bytes) else text.encode()).decode()
    return api.ask("upload", {"kind": kind, "content": content, "design": design})


def until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_its_own_page_is_answered(api, address):
    port = urlsplit(address).port
    for host in (f"localhost:{port}", f"localhost:{port + 1}"):  # the second, through a tunnel
        own = {"host": host, "origin": f"http://{host}"}
        assert "default-src 'self'" in api.get("", headers=own).headers["content-security-policy"]
    for name, value, status in [
        ("host", f"lab.example:{port}", 400),
        ("host", f"localhost.example:{port}", 400),
        ("origin", "http://lab.example", 403),
        ("origin", f"http://127.0.0.1:{port + 1}", 403),
        ("origin", "null", 403),
    ]:
        assert api.get("", headers={name: value}).status_code == status
        assert api.post("api/about", headers={name: value}).status_code == status
    assert api.post("api/project", json={}, headers={"x-project": "another"}).status_code == 503
    for page in ("web/data.py", "%2e%2e/app.py", "web/%2e%2e/words.py", "docs", "openapi.json"):
        assert api.get(page).status_code == 404


def test_no_request_can_name_a_file(api, design, tmp_path, monkeypatch):
    board, rules, player = (tmp_path / name for name in ("board.toml", "rules.toml", "mine.py"))
    board.write_text(load_board("small").to_toml())
    rules.write_text("hand_size = 4")
    player.write_text((ROOT / "examples" / "cautious.py").read_text())
    own = f"{player}:cautious"
    keys = {"board": str(board), "rules": str(rules), "players": own, "player1": own}
    opened, usual = set(), Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, *a, **k: opened.add(path) or usual(path, *a, **k)
    )
    designs = [design | {"settings": {key: value}} for key, value in keys.items()]
    designs += [design | {key: value} for key, value in keys.items()]
    designs += [design | {"settings": {f"{key}@2": value}} for key, value in keys.items()]
    designs += [design | {key: own} for key in ("seats", "first")]
    for entrant in ({"name": own}, {"options": {"": own}}, {"name": f"planner,{own}"}):
        designs.append(design | {"players": [entrant] * 4})
    designs.append(design | {"players": [{"name": "search", "options": {"values": own}}] * 4})
    game = {"humans": [True, False], "number": 0}
    for faulty in designs:
        answers = [api.ask("report", {"design": faulty}), api.ask("reading", {"design": faulty})]
        answers.append(api.ask("kit", {"design": faulty, "language": "en", "paper": "a4"}))
        answers += [api.ask(r, game | {"design": faulty}) for r in ("table", "hint", "review")]
        answers += [
            api.ask("scorecard", {"design": faulty}),
            api.ask("scorecard", {"design": design, "baseline": faulty}),
            api.ask("search", {"design": faulty, "kind": "even"}),
            api.ask("study", {"designs": [faulty]}),
            api.ask("map", {"design": faulty, "kind": "flow", "count": 2}),
            api.ask("change", {"step": "a", "before": design, "after": faulty}),
            api.ask("add-version", {"name": "a", "design": faulty}),
            api.ask("bring-in", {"design": faulty}),
        ]
        assert all(list(answer) == ["error"] for answer in answers), faulty
    for key, value in keys.items():
        for spelling in (key, key.upper(), f'" {key}"'):
            assert "unknown" in upload(api, design, "rules", f'{spelling} = "{value}"')["error"]
    for name in (str(board), "../lab", "../board.toml"):
        assert "no saved game" in api.ask("open-game", {"name": name})["error"]
        assert api.ask("remove-game", {"name": name})["design"] == design
    assert "unknown board" in api.ask("board", {"name": str(board)})["error"]
    named = design | {"board": design["board"] | {"name": str(board)[-80:]}}
    assert api.ask("reading", {"design": named})["files"]["board"]["name"].startswith("board-")
    assert not opened & {board, rules, player}
    Setup().edited(keys)
    assert opened >= {board, rules, player}  # as they would be, had a request reached that


def test_what_the_command_line_opens_the_lab_opens(api, design, tmp_path):
    moves = "+".join(
        f"straight:{low}-{high}" for high in range(1, 16) for low in range(1, high + 1)
    )
    files = {
        "board": load_board("small").to_toml().replace("Reconstruction", "é" * 100_000),
        "rules": f'extra_cards = {[0] * 17}\ncard.long = "{moves}"',
    }
    for kind, text in files.items():
        (tmp_path / f"{kind}.toml").write_text(text, "utf-8")
        design = upload(api, design, kind, text)
    assert api.ask("reading", {"design": design})["unfit"] == {}
    project = Project(tmp_path / "project")
    project.open(load_board(tmp_path / "board.toml"), [tmp_path / "rules.toml"])
    assert project.view()["design"] == design and len(design["board"]["description"]) > 100_000


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("board", "#" * 300_000),
        ("board", 'name = "a"\ngrid = "R?"'),
        ("rules", load_board("small").to_toml()),
        ("rules", "extra_cards = [4]"),
    ],
    ids=["large", "square", "board as rules", "value"],
)
def test_an_upload_is_refused_in_the_command_lines_words(kind, text, api, design, run, tmp_path):
    (file := tmp_path / "file.toml").write_text(text)
    expected = f"Error: {file}: {upload(api, design, kind, text)['error']}\n"
    assert run("simulate", f"--{kind}", file)[2] == expected
    assert run("lab", "--port", 0, "--project", tmp_path / "new", f"--{kind}", file)[2] == expected


RULES = (
    b'hand_size = 4\ncard.q = "ell:2x1"\nheads.red = ["e1"]\nplayer2.mistakes = 0.5\nfirst = "red"'
)
SCRAPS = [
    b"",
    b"\n",
    b'"',
    b"[",
    b".",
    b"=",
    b"\xff",
    b"\0",
    b"\\ud800",
    b"9" * 5000,
    b"nan",
    b"{}",
]
DAMAGE = st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(SCRAPS) | st.binary())
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@settings(max_examples=60)
@given(st.sampled_from(["board", "rules"]), st.lists(DAMAGE, min_size=1, max_size=2))
def test_a_damaged_upload_is_read_or_refused(api, design, kind, damages):
    content = RULES if kind == "rules" else load_board("small").to_toml().encode()
    for share, cut, scrap in damages:
        at = int(share * len(content))
        content = content[:at] + scrap + content[at + cut :]
    answer = upload(api, design, kind, content)
    assert list(answer) == ["error"] or "cards" in api.ask("reading", {"design": answer})


@settings(max_examples=30)
@given(st.sampled_from(["name", "description", "grid", "first_head", *SETTINGS][:20]), JSON)
def test_a_damaged_design_is_saved_or_refused(api, key, value):
    before = api.ask("project", {})["design"]
    part = "settings" if key in SETTINGS else "board"
    after = before | {part: before[part] | {key: value}}
    answer = api.ask("change", {"step": "a", "before": before, "after": after})
    view = api.ask("project", {})
    assert (view["design"], view["faults"]) == (answer.get("design", before), [])


def test_limits(api, design, monkeypatch):
    wordy = design | {"board": design["board"] | {"description": '"' * 200_000}}
    assert "limit of 256 KiB" in api.ask("reading", {"design": wordy})["error"]
    with monkeypatch.context() as patch:
        patch.setattr(guard, "MAX_REQUEST_BYTES", 1000)
        assert "limit of 256 KiB" in upload(api, design, "rules", "#" * 1000)["error"]
    assert api.post("api/reading", content=iter([b"{}"])).status_code == 411
    huge = design | {"board": {"name": "huge", "grid": ["." * 17] * 17}}
    assert "the limit is 16" in api.ask("scorecard", {"design": huge})["error"]
    assert "games" in api.ask("scorecard", {"design": design, "games": 10**12})["error"]
    game = {"design": design, "humans": [True, False], "number": 0}
    assert "at most 1,000" in api.ask("table", game | {"actions": [["pass", None]] * 1001})["error"]
    assert "needs a person" in api.ask("table", game | {"humans": [False, False]})["error"]


def test_runs_are_capped_and_end_with_their_readers(api, design, monkeypatch):
    api.ask("scorecard", {"design": design})
    monkeypatch.setattr(balance, "LOOKS", (10**10,))
    monkeypatch.setattr(runs, "MAX_RUNS", 2)
    monkeypatch.setattr(runs, "_BEAT_SECONDS", 0.02)
    with ExitStack() as readers:
        lines = []
        for _ in range(2):
            stream = api.stream("POST", "api/scorecard", json={"design": design})
            lines.append(readers.enter_context(stream).iter_lines())
            assert "progress" in next(lines[-1])
        assert "2 runs at once" in api.ask("scorecard", {"design": design})["error"]
    until(lambda: not any(t.name.startswith("totem-sim") for t in threading.enumerate()))
    monkeypatch.setattr(balance, "LOOKS", (600,))
    assert api.ask("scorecard", {"design": design})["games"] == 600


def test_a_long_preparation_is_announced(api, design, monkeypatch):
    told, prepare = threading.Event(), runs.Pool.ready
    monkeypatch.setattr(runs, "_BEAT_SECONDS", 0.02)
    monkeypatch.setattr(runs.Pool, "ready", lambda *given: told.wait(60) and prepare(*given))
    with api.stream("POST", "api/scorecard", json={"design": design}) as stream:
        for line in stream.iter_lines():
            if json.loads(line).get("progress", {}).get("preparing"):
                told.set()
    assert told.is_set()


def test_edits_leave_nothing_behind(api, design, monkeypatch):
    made, begin = weakref.WeakSet(), Match.__init__
    monkeypatch.setattr(Match, "__init__", lambda self, *rest: made.add(self) or begin(self, *rest))
    monkeypatch.setattr(runs, "_RUNS_A_COLLECTION", 1)
    gc.freeze()  # what is there already need not be searched
    gc.disable()  # the command line makes collections very rare
    try:
        for rounds in range(100, 106):
            api.ask("scorecard", {"design": design | {"settings": {"max_rounds": rounds}}})
        until(lambda: len(made) <= 12)  # those of the last two runs
    finally:
        gc.enable()
        gc.unfreeze()


def test_a_new_setting_appears_unasked(api, design, monkeypatch):
    monkeypatch.setitem(SETTINGS, "wind", Setting(partial(values.integer, low=0, high=9), "", "."))
    monkeypatch.setattr(Rules, "wind", 2, raising=False)
    monkeypatch.setattr("totem_sim.game.rules._standard_values", Rules().to_dict)  # not its cache
    field = next(
        s for s in api.ask("reading", {"design": design})["settings"] if s["key"] == "wind"
    )
    assert [field[key] for key in ("kind", "value", "low", "high")] == ["whole", "2", 0, 9]


def test_a_design_that_cannot_work_says_why(api, design):
    (flaw,) = api.ask("reading", {"design": design | {"settings": {"card.a": "straight:12"}}})[
        "flaws"
    ]
    assert flaw["card"] == "a" and "can never move" in flaw["text"]
    assert api.ask("reading", {"design": design})["flaws"] == []
    design["board"]["grid"] = ["Rrrrrrrr", "Gggggggg", "Bbbbbbbb", "Yyyyyyyy", "x" * 8, "#" * 8]
    assert (
        "No totem can reach the centre"
        in api.ask("reading", {"design": design})["flaws"][0]["text"]
    )


def test_a_count_that_cannot_be_played_says_why(api, design):
    card = api.ask("scorecard", {"design": design | {"first": "green"}})
    assert "colours in play are red, blue" in card["columns"][0]["doubt"]["text"]
    assert len(card["commands"]) == 2
    family = design | {"seats": "fixed", "players": [{"name": "child"}, *design["players"][1:]]}
    assert "and Child " in api.ask("scorecard", {"design": family})["verdict"]
    endless = api.ask("scorecard", {"design": design | {"settings": {"max_rounds": 1}}})
    assert endless["steps"] == ["finish"] and not endless["columns"][0]["seats"]


@pytest.mark.parametrize("players", ["human,planner,greedy", "human,human,greedy"])
def test_no_hand_is_sent_but_the_movers(players, api, design):
    design["players"][2]["name"] = "greedy"
    game = totem_sim.Game(3, players=players, settings={"pieces": 3, "max_rounds": 3})
    humans = [name == "human" for name in players.split(",")]
    asked = {
        "design": design | {"settings": {"pieces": 3, "max_rounds": 3}},
        "humans": humans,
        "number": 3,
    }
    asked["actions"] = []
    assert "must wait" in api.ask("review", asked)["error"]
    while not game.over:
        for colour in (None, "red", "green", "blue"):
            table = api.ask("table", asked | {"at_screen": colour})
            mover, _ = table.pop("mover"), (table.pop("cards"), table.pop("rules"))
            assert bool(mover) == (sum(humans) == 1 or colour == game.to_move)
            if mover:
                held = game.position.seats[game.position.to_move].hand
                assert mover["hand"] == [game.setup.rules.cards[card] for card in held]
            else:
                assert "only for" in api.ask("hint", asked | {"at_screen": colour})["error"]
            assert [turn.pop("card") for turn in table["turns"]] == [t["card"] for t in game.turns]
            assert all(turn.pop("text") for turn in table["turns"])
            assert not any(card in json.dumps(table) for card in game.setup.rules.cards)
        made = len(game.turns)
        game.push(game.legal_actions()[0])
        asked["actions"].append([game.turns[made]["card"], game.turns[made]["to"]])
    assert api.ask("table", asked)["winner"] == game.winner


def test_a_saved_game_goes_between_the_lab_and_the_command_line(api, folder, run):
    options = {"players": "child:pieces=4,human,human", "seed": 2**64 - 1, "board": "small"}
    game = totem_sim.Game(5, settings={"effect.ell": "again"}, **options)
    for _ in range(6):
        game.push(game.legal_actions()[0])
    (folder / "games").mkdir()
    game.save(folder / "games/mine.json")
    (folder / "games/torn.json").write_text("{")
    assert "not a saved game" in api.ask("open-game", {"name": "torn"})["error"]
    held = api.ask("open-game", {"name": "mine"})["game"]
    asked = {key: held[key] for key in ("design", "humans", "number", "actions", "record")}
    assert api.ask("save-game", asked)["saved_as"] == "mine"

    for _ in range(2):
        game.undo()
    made = len(game.turns)
    game.push(game.legal_actions()[-1])
    asked["actions"][4:] = [[game.turns[made]["card"], game.turns[made]["to"]]]
    view = api.ask("save-game", asked)
    assert (
        totem_sim.Game.load(folder / f"games/{view['saved_as']}.json").to_dict() == game.to_dict()
    )
    status, out, _ = run("replay", "--saved", folder / f"games/{view['saved_as']}.json")
    assert status == 0 and f"{len(game.turns)} turns" in " ".join(out.split())
    assert len(api.ask("remove-game", {"name": "torn"})["games"]) == 2


def test_the_journal_is_ranked_as_compare_ranks_it(api, design, folder, monkeypatch):
    monkeypatch.setattr(balance, "LOOKS", (3000,))  # enough to tell them apart
    short = design | {"settings": {"pieces": 2}}
    designs = {
        "short": short,
        "family": short | {"players": [{"name": "random"}, *design["players"][1:]]},
        "fair": design | {"settings": {"pieces": 2, "equal_turns": True}},
        "endless": design | {"settings": {"max_rounds": 1}},
        "draft": design | {"board": {"name": "attic", "grid": ["...."] * 4}},
    }
    for name, version in designs.items():
        api.ask("add-version", {"name": name, "design": version})
    versions = api.ask("journal", {})
    scores = api.ask("study", {"designs": [version["design"] for version in versions]})["scores"]
    shown = {versions[int(index)]["name"]: entry for index, entry in scores.items()}
    assert "rank" not in shown["family"] and "and Random " in shown.pop("family")["verdict"]
    ranks = {name: (entry["place"], entry["rank"]) for name, entry in shown.items()}
    assert ranks == {"fair": (0, 1), "short": (1, 2), "endless": (2, 3)}
    compared = totem_sim.compare(folder / "versions.csv", for_players="2,3,4", games=3000)
    ranked = [entry["variant"] for entry in compared.ranking]
    assert [name for name in ranked if name in shown] == ["fair", "short", "endless"]
    turns = [e for e in compared.scorecard if (e["variant"], e["measure"]) == ("fair", "turns")]
    figures = [figure["text"] for figure in shown["fair"]["rows"][0]["cells"]]
    assert figures == [cell(entry["estimate"]) for entry in turns]


def test_what_stops_it_starting_gets_one_line(run, address, folder, monkeypatch):
    port = urlsplit(address).port
    usual = {"--port": 0, "--project": folder}
    for words, said in [
        (["--port", port, "--board", "small"], f"port {port} is taken"),
        (["--port", "http"], "port must be a whole number"),
        (["--board", "standrad"], "did you mean standard"),
        (["--rules", "none.toml"], "none.toml"),
        (["--project", folder / "board.toml"], "a project needs a folder"),
    ]:
        status, _, err = run(
            "lab", "--no-browser", *chain(*(usual | dict([words[:2], words[-2:]])).items())
        )
        assert (status, err.count("\n")) == (2, 1) and said in err
    assert load_board(folder / "board.toml").name == "standard"
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    status, _, err = run("lab")
    assert (status, err.count("\n")) == (2, 1) and "pip install fastapi uvicorn" in err


def test_it_opens_on_a_design_and_ctrl_c_stops_a_run(tmp_path):
    words = ["lab", "--no-browser", "--port", "0", "--board", "small", "--rules", "young"]
    command = [sys.executable, "-m", "totem_sim", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": "", "TOTEM_SIM_CACHE": str(cache_folder())}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | home, text=True, **pipes) as lab:
        try:
            address = lab.stdout.readline().split()[4]
            assert address.startswith("http://127.0.0.1:")
            folder = Path(lab.stdout.readline().partition(" saved in ")[2].strip())
            assert folder.is_relative_to(tmp_path)
            assert load_board(folder / "board.toml").name == "small"
            client = httpx.Client(base_url=address, timeout=300, trust_env=False)
            opening = client.post("api/project", json={}).json()["design"]
            assert opening["settings"] == {"alternate": "false"}
            with client.stream("POST", "api/scorecard", json={"design": opening}) as stream:
                lines = stream.iter_lines()
                next(lines)
                lab.send_signal(signal.SIGINT)
                assert lab.wait(60) == cli.INTERRUPTED
            assert "Traceback" not in lab.stderr.read()
        finally:
            lab.kill()
