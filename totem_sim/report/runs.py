"""The runs behind a report, each with the command that repeats it.

Runs with equally many games share what they count, so one quantity has one value in the report.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from totem_sim.errors import InputError
from totem_sim.game.board import Board
from totem_sim.game.flaws import flaws
from totem_sim.game.layout import Handicap
from totem_sim.game.values import as_text, key_and_count
from totem_sim.questions.compare import playing
from totem_sim.questions.compare.result import Comparison
from totem_sim.questions.recommend import ADVISED, Recommendation, recommend
from totem_sim.questions.simulate import simulate
from totem_sim.report.folder import ADVICE_FILE, BOARD_FILE
from totem_sim.runner.rule_set import toml_lines
from totem_sim.runner.setup import RulesFile, Setup, changes_text
from totem_sim.runner.variants import Variant
from totem_sim.shell import command_line
from totem_sim.study import defaults
from totem_sim.study.baseline import Baseline
from totem_sim.study.effort import Effort
from totem_sim.study.export import csv_bytes
from totem_sim.study.measures.catalogue import MEASURES
from totem_sim.study.request import Request
from totem_sim.study.result import AnyResult, Result, plain
from totem_sim.study.sampler import Question, Sampler
from totem_sim.study.scorecard import Design
from totem_sim.study.scores import entries

_PILOT_GAMES = 200
_PROGRESS = 1 / 28, 1 / 6  # about what share of the time a run takes, and a long one
_LONG = ("advice", "boards", "robustness")


class Runs:
    """Plays what it is asked. A run that makes no sense here is left out, with the reason."""

    def __init__(self, sampler: Sampler, given: Setup, games: int, variants: Any = ()) -> None:
        self._sampler, self.given, self.games = sampler, given, games
        self.results: dict[str, Result] = {}
        self.left_out: dict[str, str] = {}
        self.commands: dict[str, str] = {}
        self.numbers: dict[str, Any] = {}  # what each command prints with --json
        self.files: dict[str, bytes] = {}
        self.setup = _among_equals(given)
        self.tables = _tables_of(self.setup)
        self.counts = [count for count, table in self.tables.items() if table.setup]
        self.variants = self._read_variants(variants)
        with sampler.stage("trying a few games", 0):
            if not simulate.ask(sampler.at(self.setup, _PILOT_GAMES)).tally.finished:
                why = f"no game finished, of {_PILOT_GAMES} tried, so there is no balance to report"
                raise InputError(". ".join([why, *map(str, flaws(self.setup.layout))]))

    def ask(
        self,
        name: str,
        question: Question[..., AnyResult],
        setup: Setup | None = None,
        share: float = 1,
        counts: Sequence[int] = (),
        **options: Any,
    ) -> AnyResult | None:
        """With a share of the games. `counts` are those that it plays, if not just the set-up's."""
        setup, games = setup or self.setup, max(int(share * self.games), 1)
        words = command(question.ask.__name__, setup, counts, games=games, **options)
        return self._keep(
            name, words, partial(question.ask, self._sampler.at(setup, games), **options)
        )

    def compare(
        self,
        name: str,
        setup: Setup,
        counts: Sequence[int],
        measures: Sequence[str] = (),
        variants: Sequence[Variant] = (),
    ) -> Comparison | None:
        baseline, sampler = _baseline(setup, counts), self._sampler.at(setup, self.games)
        request = Request("compare", baseline, (*variants,), Effort(self.games), (*measures,))
        words = self._comparing(baseline, self.games, measures, variants)
        return self._keep(name, words, partial(playing.run, sampler, request, sampler.counts))

    def advise(self, evens_placement: bool) -> Recommendation:
        """No command searches like this, but `compare` repeats the games that confirm it."""
        with self._stage("advice"):
            advice = recommend(
                self._sampler.at(self.setup, self.games), self.counts, evens_placement
            )
        self.results["advice"] = advice
        self.files |= {ADVICE_FILE: advice.rules_toml().encode(), "advice.csv": csv_bytes(advice)}
        if not advice.confirmation:
            return advice
        card = advice.confirmation.card
        baseline = _baseline(self.setup, list(card.by_count)).on_next_seed
        variants = [Variant(ADVISED, advice.settings, is_named=True)]
        by_games: dict[int, list[str]] = {}  # the slow measures had fewer
        for key in advice.confirmation.keys:
            share = card.measures[key].source.share / MEASURES[key].source.share
            by_games.setdefault(int(share * self.games), []).append(key)
        for name, (games, keys) in zip(("advice", "advice-costs"), by_games.items(), strict=False):
            self.commands[name] = self._comparing(baseline, games, keys, variants)
            self.numbers[name] = plain({"scorecard": entries(card.columns, keys)})
        return advice

    def verdict(self, name: str, kind: type[AnyResult]) -> AnyResult | None:
        """A run's result, if it was played and its games support a verdict."""
        result = self.results.get(name)
        return result if isinstance(result, kind) and not result.doubt else None

    def answer(self, name: str) -> str:
        if name in self.left_out:
            return f"This was not measured: {self.left_out[name]}."
        return self.results[name].answer

    def _keep(self, name: str, words: str, play: Callable[[], AnyResult]) -> AnyResult | None:
        try:
            with self._stage(name):
                result = play()
        except InputError as error:
            self.left_out[name] = str(error)
            return None
        self.results[name], self.commands[name], self.numbers[name] = result, words, result.nested()
        self.files[f"{name}.csv"] = csv_bytes(result)
        return result

    def _stage(self, name: str) -> Any:
        return self._sampler.stage(f"measuring {name}", _PROGRESS[name in _LONG])

    def _read_variants(self, given: Any) -> list[Variant]:
        """A faulty one is refused now, and not after minutes of play."""
        try:
            return _baseline(self.setup, self.counts).read_variants(given)
        except InputError:  # one that names its players fits no other count
            return Baseline(self.setup).read_variants(given)

    def _comparing(
        self, baseline: Baseline, games: int, measures: Sequence[str], variants: Sequence[Variant]
    ) -> str:
        texts = [self._variant_text(number, v) for number, v in enumerate(variants, 1)]
        counts = baseline.for_players
        options = {"games": games, "for_players": counts, "measure": measures}
        return command("compare", baseline.setup, counts, texts, **options)

    def _variant_text(self, number: int, variant: Variant) -> str:
        """The report's reader has none of the user's files, so the folder gets copies."""
        keys: dict[str, Any] = dict(variant.changes)
        if isinstance(board := keys.get("board"), Board) and not board.is_named:
            keys["board"] = self._file(f"variant-{number}-board.toml", board.to_toml())
        sources, keys["rules"] = keys.get("rules", []), []
        for index, source in enumerate(sources, 1):
            if isinstance(source, RulesFile):
                name = f"variant-{number}-rules-{index}.toml"
                source = self._file(name, toml_lines(source.keys) or "# No change.\n")
            keys["rules"].append(source)
        if changes_text(keys) != variant.name:
            keys = {"name": variant.name} | keys
        return changes_text(keys | ({"note": variant.note} if variant.note else {}))

    def _file(self, name: str, text: str) -> str:
        self.files[name] = text.encode()
        return name


def command(
    name: str,
    setup: Setup,
    counts: Sequence[int] = (),
    variants: Sequence[str] = (),
    **options: Any,
) -> str:
    """The shell command that plays a set-up at these counts, from within the report's folder."""
    words = ["totem-sim", name, "--players", ",".join(setup.labels)]
    words += ["--board", setup.board.name if setup.board.is_named else BOARD_FILE]
    for key, value in (setup.design_keys() if counts else setup.differences()).items():
        if key_and_count(key)[1] in (None, *counts):
            words += ["--set", f"{key}={as_text(value)}"]
    for option, value in ({"seed": setup.seed} | options).items():
        if value or value == 0:
            words += [f"--{option.replace('_', '-')}", as_text(value)]
    for variant in variants:
        words += ["--variant", variant]
    return command_line(words)


def _baseline(setup: Setup, counts: Sequence[int]) -> Baseline:
    if not counts:
        return Baseline(setup)
    return Baseline(setup.with_players(setup.players[:1] * max(counts)), (*counts,))


def _tables_of(setup: Setup) -> dict[int, Design]:
    return {n: Design(setup).then(partial(Setup.table_of, count=n)) for n in defaults.COUNTS}


def _among_equals(given: Setup) -> Setup:
    """Copies of the first player who has no help, as help for one would hide the seats.

    Colours, or a starter, that suit only some counts are dropped at the others.
    """
    player = given.players[0]
    if not given.equal_players:
        unhelped = [p.without(*Handicap._fields) for p in given.players]
        player = next((p for p in given.players if p in unhelped), unhelped[0])
    count = max(len(given.players), 2)
    setup = given.with_players([player] * count).table_of(count)
    for count, table in _tables_of(setup).items():
        rules = setup.rule_set.at(count)
        if table.setup and table.setup.first != rules.first:
            setup = setup.edited({f"first@{count}": table.setup.first})
        if table.setup and table.setup.rules.colours != rules.settings.colours:
            setup = setup.edited({f"colours@{count}": table.setup.rules.colours})
    return setup
