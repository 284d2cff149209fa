"""Settings, players and the game itself, in words for a reader who has never seen this tool."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from totem_sim.game.board import Board
from totem_sim.game.cards import CARDS
from totem_sim.game.repairs import all_jumping
from totem_sim.game.rules import Rules, setting_for
from totem_sim.game.values import as_text, flattened, plain
from totem_sim.output.names import quoted_card
from totem_sim.output.numbers import listed
from totem_sim.players.registry import Player
from totem_sim.players.support.roster import BUILT_IN
from totem_sim.runner.setup import Changes, Setup

# By key and value, or else by key, with {} for the value. Each can follow "with".
_SETTINGS = {
    "alternate=true": "feet and heads collected in turn",
    "alternate=false": "the young rule for everybody",
    "rules=standard": "the rulebook's rules",
    "rules=young": "the young rule for everybody",
    "rules=up_to": "a 2 card read as up to 2",
    "placement=marked": "pieces laid on their colour's marks",
    "placement=anywhere": "pieces laid anywhere",
    "placement=mirrored": "the same arrangement for every colour",
    "ell_path=either": "an L by either route",
    "ell_path=long_first": "an L's long leg first",
    "ell_path=short_first": "an L's short leg first",
    "ell_path=jump": "an L that jumps",
    "discard=stuck": "discards only when stuck",
    "discard=free": "discards at will",
    "pass_card=at_will": "pass cards played at will",
    "pass_card=forced": "pass cards that must be played",
    "finish=exact": "an exact move onto the centre",
    "finish=overshoot": "no exact move needed onto the centre",
    "first_pickup=any": "any head collected first",
    "first_pickup=nearest": "the nearest head collected first",
    "direction=any": "moves in any direction",
    "direction=towards": "moves only towards a piece",
    "equal_turns=true": "the last round played out",
    "equal_turns=false": "the first arrival winning at once",
    "turn_order=rotating": "a start that passes to the left each round",
    "turn_order=fixed": "the same player starting every round",
    "spite=true": "pieces laid out as badly as a neighbour can",
    "spite=false": "pieces laid out at random",
    "seats=fixed": "players who keep their colours",
    "seats=shuffled": "colours drawn by lot",
    "first=random": "the starter drawn by lot",
    "colours=": "the usual colours",
    "extra_cards=0,1,2,3": "one card more for each later player",
    "extra_cards=": "no extra cards",
    "young=true": "the young rule",
    "young=false": "no young rule",
    "first": "{} starting",
    "colours": "{} in play",
    "extra_cards": "{} extra cards dealt, in turn order",
    "hand_size": "a hand of {}",
    "pieces": "a totem of {} pieces",
    "max_rounds": "a {}-round limit",
    "mistakes": "a share of {} of turns played at random",
    "board": 'the board "{}"',
    "rules": 'the rules of "{}"',
    "players": "{} playing",
}
# The help that one player can be given, as what it gets.
_HELPS = {
    "young": "the young rule",
    "first": "the first turn",
    "hand_size": "a hand of {} cards",
    "pieces": "a totem of {} pieces",
}
# Each effect as a phrase that can follow "with", and as what its card does.
_EFFECTS = {
    "again": ("the card {} giving an extra turn", "gives its player another turn"),
    "skip": ("the card {} costing the next player a turn", "makes the next player miss a turn"),
    "swap": (
        "the card {} swapping places with a rival",
        "may land on a rival's totem, and the two change places",
    ),
    "bump": (
        "the card {} sending a rival back to its start",
        "may land on a rival's totem, which goes back to its start with its pieces",
    ),
    "none": ("no effect for the card {}", ""),
}


def player_words(player: Player) -> str:
    """Who a player is, in a sentence or two."""
    summary = "A program of your own." if player.is_own else BUILT_IN[player.name].summary
    options = f" Here with {changes_words(dict(player.given))}." if player.given else ""
    return f"{player.name} ({summary[:1].lower()}{summary[1:-1]}).{options}"


def help_words(settings: Iterable[tuple[str, object]]) -> str:
    helps = (_HELPS[key.rpartition(".")[2]].format(value) for key, value in settings)
    return listed(helps) or "no help"


def changes_words(changes: Changes, rules: Rules | None = None) -> str:
    """Changes to some rules, by default the standard ones, as a phrase that can follow "with"."""
    return listed(_changes(changes, rules))


def _changes(changes: Changes, rules: Rules | None) -> list[str]:
    flat, phrases = flattened(changes), []
    if (jumping := all_jumping(rules or Rules())) and all(
        flat.get(key) == card for key, card in jumping.items()
    ):
        flat = {key: value for key, value in flat.items() if key not in jumping}
        phrases.append("totems that jump over anything")
    return [*(_setting_words(*pair) for pair in flat.items()), *phrases]


def rules_words(setup: Setup, names: Sequence[str] = ()) -> str:
    changes = listed([*_changes(setup.differences(), None), *_own_rules(setup, names)])
    return f"The rules are the rulebook's{f', but with {changes}' if changes else ''}."


def rules_in_force(setup: Setup, names: Sequence[str]) -> str:
    """As `Setup.rules_text`, with each player's own rules under its name."""
    own = _own_rules(setup, names)
    return f"{setup.rules_text()}, with {listed(own)}" if own else setup.rules_text()


def effects_words(rules: Rules) -> str:
    """A sentence for each effect in the deck."""
    cards: dict[str, list[str]] = {}
    for card, effect in rules.effects.items():
        cards.setdefault(effect, []).append(quoted_card(card))
    return " ".join(
        f"The card {listed(titles, 'or')} {_EFFECTS[effect][1]}."
        for effect, titles in cards.items()
    )


def game_words(setup: Setup) -> str:
    """How the game is played and won, in a paragraph."""
    rules, heights = setup.rules, {handicap.pieces for handicap in setup.handicaps}
    pieces = f"all {min(heights)} of its pieces" if len(heights) == 1 else "all of its pieces"
    order = "feet and heads in turn" if rules.alternate else "in any order"
    ending = (
        "The round in which one arrives is played out, and lots decide a tie."
        if rules.equal_turns
        else "The first to do so wins."
    )
    start = "After each round, the start passes to the left." * (rules.turn_order == "rotating")
    turn = (
        "On your turn, play a card, move your totem as it shows, and draw another. Land on the "
        f"pieces of your colour to collect them, {order}. Whatever stands in the way blocks a "
        "move that is not a jump."
    )
    goal = f"A totem with {pieces} may land on the centre. {ending}"
    return " ".join(filter(None, (turn, effects_words(rules), start, goal)))


def _own_rules(setup: Setup, names: Sequence[str]) -> list[str]:
    """Handicaps and spite. Without `names`, players go by their places in the line-up."""
    return [
        _option_words(option, value, names[place] if names else f"player {place + 1}")
        for place, player in enumerate(setup.players)
        for option, value in player.given
        if option in _HELPS or option == "spite"
    ]


def _option_words(option: str, value: Any, player: str) -> str:
    if option == "spite" and plain(as_text(value)) == "true":
        return f"{player} laying out its neighbour's pieces as badly as it can"
    return f"{_setting_words(option, value)} for {player}"


def _setting_words(key: str, value: Any) -> str:
    if isinstance(value, Board):
        value = value.name
    if setting := setting_for(key):
        value = setting.read(key, value)  # its standard spelling
    text, (field, _, member) = as_text(value), key.partition(".")
    if known := _SETTINGS.get(f"{key}={plain(text)}"):
        return known
    if key in _SETTINGS:
        shown = re.sub(r"player(\d)", r"player \1", text) if key == "first" else text
        return _SETTINGS[key].format(listed(shown.split(",")))
    if field == "deck":
        return f"{text} of the card {quoted_card(member)}"
    if field == "card":
        kind = "the" if member in CARDS else "a new"
        return f"{kind} card {quoted_card(member)} going {_moves_words(text)}"
    if field == "effect":
        return _EFFECTS[text][0].format(quoted_card(member))
    if field in ("heads", "feet"):
        return f"{member}'s {field} " + (f"on {listed(text.split(','))}" if text else "at random")
    if match := re.fullmatch(r"player(\d+)", field):
        player = f"player {match[1]}"
        return _option_words(member, value, player) if member else f"{text} as {player}"
    return f"{key.replace('_', ' ')} {text}"


def _moves_words(definition: str) -> str:
    phrases = []
    for move in definition.split("+"):
        shape, size, *jumps = move.split(":")
        way = {"straight": "straight", "diagonal": "diagonally", "ell": "in an L"}[shape]
        size = size.replace("any", "any distance").replace("-", " to ").replace("x", " by ")
        phrases.append(f"{size} {way}{' in a jump' if jumps else ''}")
    return " or ".join(phrases)
