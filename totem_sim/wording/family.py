"""Children and adults at one table, in words for a parent."""

from typing import Any, get_args

from totem_sim.findings.family import (
    ENOUGH,
    TOO_MUCH,
    EvenFinding,
    HelpFor,
    PlayAgain,
    StepsFor,
    WhenToStep,
    YoungGrid,
    YoungVerdict,
    helps_of,
)
from totem_sim.game.layout import Handicap, placed_pieces
from totem_sim.output.numbers import counted, listed, percent
from totem_sim.output.rules_words import help_words
from totem_sim.players.registry import Player
from totem_sim.shell import command_line
from totem_sim.wording.base import headline, sentence

ENOUGH_WORDS = f"{100 * ENOUGH:.0f} to {TOO_MUCH:.0%}"


def slip_words(player: Player) -> str:
    """As in "a child who ..."."""
    share = player.options["mistakes"]
    return f"slips on {share:.0%} of turns" if share else "never slips"


@sentence.register
def _grid(finding: YoungGrid) -> str:
    verdicts = finding.verdicts
    tally = listed(
        f"{kind} for {verdicts[kind]}" for kind in get_args(YoungVerdict) if verdicts[kind]
    )
    strongest, *_, weakest = finding.usual
    return (
        f"For {len(finding.pairs)} pairs of a child and an adult, the young rule is {tally}. It is "
        f"enough if the child, who alone uses it, wins {ENOUGH_WORDS} of their "
        f"games. A child who {slip_words(strongest.child)} wins {percent(strongest.young)} against "
        f"an adult who {slip_words(strongest.adult)}, which is {strongest.verdict}, and "
        f"{percent(weakest.young)} against one who {slip_words(weakest.adult)}, which is "
        f"{weakest.verdict}."
    )


@headline.register
def _grid_headline(finding: YoungGrid) -> str:
    return {
        None: "Whether it is enough depends on the child and the adult",
        "too little": "It is too little help",
        "enough": "It is enough help",
        "too much": "It is too much help",
        "unclear": "Too close to call",
    }[finding.overall]


@sentence.register
def _even(finding: EvenFinding) -> str:
    shares = zip(finding.names, finding.rates, strict=True)
    rates = listed(f"{name} {percent(rate)}" for name, rate in shares)
    fair = f"a fair share of {100 / len(finding.names):.3g}%"
    near = f"within {counted(finding.within, 'point')} of {fair}"
    return {
        "not needed": f"No help is needed. Everybody's wins are {near}: {rates}.",
        "found": f"The help below evens the table. Everybody's wins are then {near}: {rates}.",
        "nearest": f"No help was found that brings everybody {near}. The nearest gives {rates}.",
    }[finding.verdict]


@headline.register
def _even_headline(finding: EvenFinding) -> str:
    return {
        "not needed": "No help is needed",
        "found": "This help evens the table",
        "nearest": "No help evens the table",
    }[finding.verdict]


def _instruction(key: str, value: Any, had: Handicap) -> str:
    option = key.rpartition(".")[2]
    if option == "pieces":
        heads, feet = (a - b for a, b in zip(*map(placed_pieces, (had.pieces, value)), strict=True))
        spare = [counted(heads, "head")] * bool(heads)
        spare += ["1 foot" if feet == 1 else f"{feet} feet"] * bool(feet)
        return f"builds a totem of {value} pieces (put {listed(spare)} back in the box)"
    return {
        "young": "collects pieces in any order (the young rule)",
        "hand_size": f"holds {value} cards",
        "first": "always starts",
    }[option]


@sentence.register
def _help_for(finding: HelpFor) -> str:
    instructions = (_instruction(*pair, finding.had) for pair in finding.settings.items())
    return f"{finding.name} {listed(instructions) or 'plays as before'}."


@sentence.register
def _when_to_step(finding: WhenToStep) -> str:
    losses, wins = finding.runs
    return (
        "Skill is never known exactly, so the help may need a step up or down. Luck counts too: "
        f"wait for about {losses} losses in a row, or {wins} wins."
    )


@sentence.register
def _steps_for(finding: StepsFor) -> str:
    sentences = []
    for step in finding.steps:
        helps = helps_of(step.settings, step.place).items()
        change = f"change to {help_words(helps)}" if helps else "take the help away"
        sentences.append(f"If {finding.name} keeps {step.keeps}, {change}.")
    return " ".join(sentences)


@sentence.register
def _play_again(finding: PlayAgain) -> str:
    file = "the file from --out as --rules, and " * finding.needs_file
    return f"To simulate this table, use {file}{command_line(['--players', finding.players])}"
