"""The whole rules of one design, for people who have never seen the game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from totem_sim.game.board import COLOURS, HOLE
from totem_sim.game.cards import EFFECTS, moves_of
from totem_sim.game.layout import MAX_PLAYERS, colours_in_play, placed_pieces
from totem_sim.game.rules import SETTINGS, Rules
from totem_sim.game.squares import square_name
from totem_sim.output.numbers import capital
from totem_sim.output.teller.changes import OWN_RULES
from totem_sim.output.teller.counts import at_count, counts_or_own, where_each_holds
from totem_sim.output.teller.language import Words, is_every_move
from totem_sim.runner.setup import Setup

# A part of the rules has the same topics at every count. A topic with nothing to say is empty.
Topics = dict[str, str]


class RulesPart(NamedTuple):
    title: str
    lines: list[str]


def how_to_play(
    setup: Setup, names: Sequence[str] = (), language: str = "en", counts: Sequence[int] = ()
) -> dict[str, RulesPart]:
    """The parts that have something to say, for these numbers of players or else the line-up's.

    They are goal, setup, turn, cards, moving, effects, winning and people.
    """
    words, parts = Words(language, names), {}
    told = {n: _parts(words, at_count(setup, n), n) for n in counts_or_own(setup, counts)}
    for name in next(iter(told.values())):
        if lines := list(_lines(words, {count: told[count][name] for count in told})):
            parts[name] = RulesPart(words.say("section", name), lines)
    return parts


def game_words(setup: Setup) -> str:
    """How the game is played and won, in a paragraph."""
    parts = _parts(Words(), setup, len(setup.line_up))
    lines = [
        parts["goal"]["goal"],
        parts["turn"]["turn"],
        parts["moving"]["alternate"],
        *(line for topic, line in parts["effects"].items() if topic != "no_effect"),
        parts["winning"]["equal_turns"],
    ]
    return " ".join(capital(line) for line in lines if line)


def _lines(words: Words, told: dict[int, Topics]) -> Iterator[str]:
    """A line for each topic, which names the counts only if they differ in it."""
    for topic in dict.fromkeys(topic for topics in told.values() for topic in topics):
        versions = where_each_holds({n: [topics.get(topic, "")] for n, topics in told.items()})
        sentences = [
            words.say("with_count", text, counts=words.counts(only)) if only else text
            for text, only in versions.items()
            if text
        ]
        if sentences:
            yield " ".join(map(capital, sentences))


def _parts(words: Words, setup: Setup, count: int) -> dict[str, Topics]:
    rules = setup.rules
    return {
        "goal": {"goal": words.say("rule.goal")},
        "setup": _seating(words, setup, count) | _setting_up(words, setup, count),
        "turn": _turn(words, rules),
        "cards": _cards(words, rules),
        "moving": _moving(words, setup),
        "effects": _effects(words, setup),
        "winning": _winning(words, rules),
        "people": _own_rules(words, setup),
    }


def _if(condition: object, sentence: str) -> str:
    return sentence if condition else ""


def _settings(words: Words, rules: Rules, *keys: str) -> Topics:
    return {key: words.say(f"rule.{key}", rules.value(key)) for key in keys}


def _colours(rules: Rules, count: int) -> list[str]:
    return [COLOURS[colour] for colour in colours_in_play(rules, len(rules.colours) or count)]


def _seating(words: Words, setup: Setup, count: int) -> Topics:
    colours = _colours(setup.rules, count)
    owners = [
        words.say("for_player", words.say("colour", colour), who=words.player(place))
        for place, colour in enumerate(setup.rules.colours or colours)
    ]
    return {
        "sit": words.say("rule.sit"),
        "colours": words.say("rule.colours", [words.say("colour", colour) for colour in colours]),
        "seats": _if(setup.seats == "fixed", words.say("rule.seats", owners)),
    }


def _pieces(words: Words, key: str, pieces: int, who: str = "") -> str:
    heads, feet = placed_pieces(pieces)
    kinds = {"heads": words.say("heads", heads + 1), "feet": words.say("feet", feet + 1)}
    return words.say(key, pieces, who=who, **kinds)


def _setting_up(words: Words, setup: Setup, count: int) -> Topics:
    rules, playing = setup.rules, _colours(setup.rules, count)
    first_heads = [
        f"{words.say('colour', colour)} {square_name(square)}"
        for colour, square in zip(COLOURS, setup.board.first_heads, strict=True)
    ]
    topics = {
        "pieces": _pieces(words, "rule.pieces", rules.pieces),
        "base": words.say("rule.base", ", ".join(first_heads)),
    }
    for colour in COLOURS:
        for kind in ("heads", "feet"):
            squares, member = rules.value(f"{kind}.{colour}"), words.say("colour", colour)
            fixed = words.say(f"rule.fixed.{kind}", squares, member=member)
            topics[f"{kind}.{colour}"] = _if(squares and colour in playing, fixed)
    placement = words.say("rule.placement", "spite" if rules.spite else rules.placement)
    extra_cards = words.say("rule.extra_cards", rules.extra_cards[:MAX_PLAYERS])
    return topics | {
        "placement": _if(any(own.pieces > 2 for own in setup.handicaps), placement),
        "first": words.say("rule.first", words.starter(setup.first)),
        "deal": words.say("rule.deal", rules.hand_size, deck=sum(rules.deck)),
        "extra_cards": _if(any(rules.extra_cards[:count]), extra_cards),
        "hands": words.say("rule.hands"),
    }


def _turn(words: Words, rules: Rules) -> Topics:
    return {
        "turn": words.say("rule.turn"),
        "pass_card": _if(rules.value("deck.pass"), words.say("rule.pass_card", rules.pass_card)),
        "discard": words.say("rule.discard", rules.discard),
        "pile": words.say("rule.pile"),
        "turn_order": words.say("rule.turn_order", rules.turn_order),
    }


def _cards(words: Words, rules: Rules) -> Topics:
    kinds = zip(rules.cards, rules.card, rules.deck, strict=True)
    return {
        card: words.say("rule.card", words.moves(moves), title=words.title(card), copies=copies)
        for card, moves, copies in kinds
        if copies
    }


def _moving(words: Words, setup: Setup) -> Topics:
    rules = setup.rules
    in_deck = [card for card, copies in zip(rules.card, rules.deck, strict=True) if copies]
    moves = [move for card in in_deck for move in moves_of(card)]
    has_ells = any(move.shape == "ell" and not move.jumps for move in moves)
    has_jumps = any(move.jumps for move in moves) or (has_ells and rules.ell_path == "jump")
    return {
        "direction": words.say("rule.direction", rules.direction),
        "blocking": words.say("rule.blocking", has_jumps),
        "jumps": _if(has_jumps, words.say("rule.jumps")),
        "squares": words.say("rule.squares"),
        "holes": _if(setup.board.squares(HOLE), words.say("rule.holes")),
        "ell_path": _if(has_ells, words.say("rule.ell_path", rules.ell_path)),
        "landing": words.say("rule.landing"),
        **_settings(words, rules, "alternate", "first_pickup"),
        "no_landing": words.say("rule.no_landing", rules.has_hits),
    }


def _effects(words: Words, setup: Setup) -> Topics:
    """A sentence for each effect, however many cards have it."""
    rules, topics = setup.rules, {}
    for effect in EFFECTS[1:]:
        cards = [card for card, its in rules.effects.items() if its == effect]
        which = words.say("any_card", titles=words.quoted_titles(cards, "or"))
        if is_every_move(cards, rules):
            which = words.say("any_move")
        topics[effect] = _if(cards, words.say("rule.effect", effect, cards=which))
    for key, sentence in _settings(words, rules, "hit_limit", "hit_complete").items():
        topics[key] = _if(rules.has_hits, sentence)
    topics["safe"] = _if(can_be_safe(setup), words.say("rule.safe"))
    topics["no_effect"] = _if(rules.effects.keys() - {"pass"}, words.say("rule.no_effect"))
    return topics


def hit_limits(setup: Setup) -> list[int]:
    """The limits in force, for the table and for any player. None is, if no card can hit."""
    limits = [setup.rules.hit_limit, *(dict(p.given).get("hit_limit") for p in setup.players)]
    return [limit for limit in limits if setup.rules.has_hits and isinstance(limit, int)]


def can_be_safe(setup: Setup) -> bool:
    return bool(hit_limits(setup)) or (setup.rules.has_hits and not setup.rules.hit_complete)


def _winning(words: Words, rules: Rules) -> Topics:
    limit = words.say("rule.max_rounds", rules.max_rounds)
    ending = _settings(words, rules, "finish", "equal_turns")
    return ending | {"max_rounds": _if(rules.max_rounds != Rules.max_rounds, limit)}


def _own_rules(words: Words, setup: Setup) -> Topics:
    topics = {}
    for place, player in enumerate(setup.players):
        who = words.player(place)
        for option, value in player.given:
            is_usual = value is False or (option in SETTINGS and value == setup.rules.value(option))
            if is_usual or option not in OWN_RULES:
                continue
            if option == "pieces":
                topics[f"{place}.pieces"] = _pieces(words, "own.pieces", value, who)
            else:
                topics[f"{place}.{option}"] = words.say(f"own.{option}", value, who=who)
    return topics
