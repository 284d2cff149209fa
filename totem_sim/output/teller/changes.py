"""What differs from the standard game, or between two set-ups, in a short phrase each."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from totem_sim.game import values
from totem_sim.game.board import Board
from totem_sim.game.cards import CARDS, NEW_COPIES
from totem_sim.game.rules import SETTINGS, Rules, all_jumping, setting_for
from totem_sim.output.numbers import capital
from totem_sim.output.teller.counts import at_count, counts_or_own, where_each_holds
from totem_sim.output.teller.language import Words, entries, is_every_move
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN
from totem_sim.runner.setup import Changes, Setup

OWN_RULES = [option for option in ANY_PLAYER if option != "mistakes"]  # the rest is skill
_PLAYER_KEY = re.compile(r"player(\d+)(?:\.(.+))?")

ByCounts = dict[tuple[int, ...], dict[str, Any]]  # changes, by the counts that they are kept to


def changes_words(
    changes: Changes, rules: Rules | None = None, names: Sequence[str] = (), language: str = "en"
) -> str:
    """Keys of `--set` on top of `rules`, or one player's options, as a phrase to follow "with"."""
    by_counts: ByCounts = {(): {}}
    for typed, value in values.flattened(changes).items():
        key, count = values.key_and_count(typed)
        by_counts.setdefault((count,) if count else (), {})[key] = value
    return _one_phrase(Words(language, names), by_counts, rules or Rules())


def help_words(settings: Iterable[tuple[str, object]]) -> str:
    """What one player gets from some keys, without naming it."""
    words = Words()
    helps = (_option(words, key.rpartition(".")[2], value) for key, value in settings)
    return words.listed(helps) or words.say("no_help")


def player_words(player: Player) -> str:
    """Who a simulated player is, in a sentence or two."""
    summary = "A program of your own." if player.is_own else BUILT_IN[player.name].summary
    options = f" Here with {changes_words(dict(player.given))}." if player.given else ""
    return f"{player.name} ({summary[:1].lower()}{summary[1:-1]}).{options}"


def rules_words(
    setup: Setup, names: Sequence[str] = (), language: str = "en", counts: Sequence[int] = ()
) -> str:
    """How a design differs from the standard game, as one sentence."""
    words = Words(language, names)
    changes = _one_phrase(words, _changes(setup, None, counts), Rules())
    return words.say("unlike_rulebook", changes) if changes else words.say("as_rulebook")


def differences(
    setup: Setup,
    before: Setup | None = None,
    names: Sequence[str] = (),
    language: str = "en",
    counts: Sequence[int] = (),
) -> list[str]:
    """A line for each rule that differs from the standard game, at these numbers of players.

    From an earlier set-up, the board and the players' skill count too.
    """
    words = Words(language, names)
    lines = list(_other_table(words, before, setup)) if before else []
    for only, changes in _changes(setup, before, counts).items():
        phrases = list(_phrases(words, changes, before.rules if before else Rules()))
        if only:
            lines.append(words.say("with_count", "; ".join(phrases), counts=words.counts(only)))
        else:
            lines += phrases
    return [capital(line) for line in lines]


def _changes(setup: Setup, before: Setup | None, counts: Sequence[int]) -> ByCounts:
    told = {}
    for count in counts_or_own(setup, counts):
        now, old = at_count(setup, count), at_count(before or Setup(), count)
        keys = _setting_changes(old, now) | _option_changes(old, now, bool(before))
        told[count] = keys.items()
    by_counts: ByCounts = {(): {}}
    for (key, value), only in where_each_holds(told).items():
        by_counts.setdefault(only, {})[key] = value
    return by_counts


def _setting_changes(old: Setup, now: Setup) -> dict[str, Any]:
    def keys(setup: Setup) -> dict[str, Any]:
        held = {key: setup.rules.value(key) for key in setup.rules.settings}
        return held | {"seats": setup.seats, "first": setup.first}

    was, held = keys(old), keys(now)
    for card in now.rules.cards:  # a new card needs no word on what it has by default
        was = {f"deck.{card}": NEW_COPIES, f"effect.{card}": "none"} | was
    for card in old.rules.cards:
        held.setdefault(f"deck.{card}", 0)
    return {key: value for key, value in held.items() if value != was.get(key)}


def _option_changes(old: Setup, now: Setup, with_skill: bool) -> dict[str, Any]:
    def in_force(player: Player, option: str) -> Any:
        value = player.options.get(option)
        return now.rules.value(option) if value is None and option in SETTINGS else value

    changes = {}
    for place, (earlier, player) in enumerate(zip(old.players, now.players, strict=True)):
        for option in dict(earlier.given + player.given):
            is_told = option in player.options and (with_skill or option in OWN_RULES)
            if is_told and in_force(player, option) != in_force(earlier, option):
                changes[f"player{place + 1}.{option}"] = in_force(player, option)
    return changes


def _other_table(words: Words, old: Setup, now: Setup) -> Iterator[str]:
    was, board = old.board, now.board
    if (was.rows, was.columns) != (board.rows, board.columns) or was.name != board.name:
        yield words.say("change.board", board.name)
    elif (was.grid, was.first_heads) != (board.grid, board.first_heads):
        squares = sum(cell != was.cells[square] for square, cell in board.cells.items())
        yield words.say("change.squares", squares)
    if len(old.line_up) != len(now.line_up):
        yield words.say("change.count", len(now.line_up))
    for place, (earlier, player) in enumerate(zip(old.line_up, now.line_up, strict=False)):
        if earlier.name != player.name:
            yield words.say("change.player", player.name, who=words.player(place))


def _one_phrase(words: Words, by_counts: ByCounts, rules: Rules) -> str:
    return words.listed(
        words.say("when_count", phrase, counts=words.counts(only)) if only else phrase
        for only, changes in by_counts.items()
        for phrase in _phrases(words, changes, rules)
    )


def _phrases(words: Words, changes: Mapping[str, Any], rules: Rules) -> Iterator[str]:
    """One for each key, but one in all for cards that are changed alike."""
    jumping = all_jumping(rules)
    all_jump = bool(jumping) and all(changes.get(key) == card for key, card in jumping.items())
    after = rules.changed({key: value for key, value in changes.items() if setting_for(key)})
    effects: dict[str, list[str]] = {}
    for key, value in changes.items():
        field, _, card = key.partition(".")
        if field == "effect":
            effects.setdefault(after.value(key), []).append(card)
        elif not (all_jump and key in jumping):
            yield _phrase(words, key, after.value(key) if setting_for(key) else value)
    for effect, cards in effects.items():
        which = words.say("cards", len(cards), titles=words.quoted_titles(cards))
        if len(cards) > 1 and is_every_move(cards, after):
            which = words.say("any_move")
        yield words.say("change.effect", effect, cards=which)
    if all_jump:
        yield words.say("change.all_jumping")


def _phrase(words: Words, key: str, value: Any) -> str:
    field, _, member = key.partition(".")
    if match := _PLAYER_KEY.fullmatch(key):
        who = words.player(int(match[1]) - 1)
        if match[2]:
            return words.say("for_player", _option(words, match[2], value), who=who)
        return words.say("change.player", value, who=who)
    if field == "card":
        case = "other" if member in CARDS else "new"
        title = words.quoted_titles([member])
        return words.say("change.card", case, member=title, moves=words.moves(value))
    if field == "deck":
        return words.say("change.deck", value, member=words.quoted_titles([member]))
    if field in ("heads", "feet"):
        return words.say(f"change.{field}", value, member=words.say("colour", member))
    if key not in entries(words.language)["change"]:
        return _option(words, key, value)
    if key == "colours":
        value = [words.say("colour", colour) for colour in value]
    elif key == "first":
        value = words.starter(values.plain(value))
    elif key == "seats":
        value = values.plain(value)
    elif key in ("players", "line_up"):
        value = values.items(key, value)
    elif isinstance(value, Board):
        value = value.name
    return words.say(f"change.{key}", value)


def _option(words: Words, option: str, value: Any) -> str:
    if option in ANY_PLAYER:
        value = ANY_PLAYER[option].read(option, value)
    if option == "mistakes":
        value = f"{100 * value:.3g}"
    elif option == "picks_on":
        value = words.player(int(value) - 1) if value else "none"
    elif option == "counts":
        value = values.boolean(option, value)
    is_own = option in entries(words.language)["option"]
    return words.say(f"{'option' if is_own else 'change'}.{option}", value)
