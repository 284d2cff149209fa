"""The architecture page's recipe for a question, followed to the letter."""

import json
import re

import click

from tests.helpers import ROOT
from totem_sim import cli, simulate
from totem_sim.cli import options
from totem_sim.cli.steps import answer


def test_one_module_and_one_command_add_a_question(run, monkeypatch, tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    module = {"__name__": __name__}
    exec(re.search(r'```python\n("""marathons.*?)```', page, re.S)[1], module)

    @click.command()
    @options.playing("marathons")
    def marathons(**chosen):
        answer(module["marathons"], chosen)

    monkeypatch.setitem(cli.commands.commands, "marathons", marathons)
    monkeypatch.chdir(tmp_path)
    words = "marathons", "--players", "greedy,greedy"
    status, out, _ = run(*words, "--games", 500, "--json", "--csv", "t.csv", "--plot", "p.svg")
    lengths = simulate(players="greedy,greedy", games=500).tally.lengths
    assert status == 0 and json.loads(out)["share"]["value"] == lengths[41:].sum() / 500 > 0
    assert (tmp_path / "t.csv").read_text().startswith("games,unfinished,share,share_low,")
    assert "Over 40" in run(*words, "--precision", 5)[1]
    assert run(*words, "--games", 5)[1].startswith("Too few games")
