"""The rules of TOTEM, written to be read rather than to be fast.

The tests hold the engine against this module, so it must share no code with the engine. Nothing
here is random: the caller supplies the set-up and says which cards come off the pile.
"""

import math
from collections import Counter
from functools import cache

COLOURS = ("red", "green", "blue", "yellow")  # in order of play
DECK = {
    "straight1": 8,
    "straight2": 6,
    "straight_any": 4,
    "ell": 8,
    "diagonal1": 8,
    "diagonal2": 6,
    "diagonal_any": 4,
    "pass": 8,
}
CARDS = {
    "straight1": "straight:1",
    "straight2": "straight:2",
    "straight_any": "straight:any",
    "ell": "ell:2x1",
    "diagonal1": "diagonal:1",
    "diagonal2": "diagonal:2",
    "diagonal_any": "diagonal:any",
}
DEFAULTS = {
    "alternate": True,
    "placement": "marked",
    "heads": {},
    "feet": {},
    "colours": None,
    "ell_path": "either",
    "discard": "stuck",
    "pass_card": "at-will",
    "finish": "exact",
    "first_pickup": "any",
    "hand_size": 3,
    "deck": {},
    "max_rounds": 1000,
    "equal_turns": False,
    "extra_cards": [],
    "card": {},
    "pieces": 8,
    "direction": "any",
    "turn_order": "fixed",
    "spite": False,
    "effect": {},
    "hit_limit": "none",
    "hit_complete": True,
}

STRAIGHT_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONAL_STEPS = ((1, 1), (1, -1), (-1, 1), (-1, -1))


def with_defaults(settings):
    """Every setting, with the deck completed card by card."""
    complete = DEFAULTS | settings
    complete["card"] = CARDS | complete["card"]
    complete["deck"] = dict.fromkeys(complete["card"], 4) | DECK | complete["deck"]
    return complete


def own_rule(settings, seat, key):
    """A number for one colour, whose player, as in "greedy:pieces=6", may set it."""
    options = dict(part.split("=") for part in seat.get("player", "").split(":") if "=" in part)
    value = options.get(key, settings[key])
    return math.inf if value == "none" else int(value)


def square_at(column, row):
    """(1, 2) is "b3". A place beyond the edge also gets a name, which no board contains."""
    return f"{chr(ord('a') + column)}{row + 1}"


@cache
def coordinates(square):
    return ord(square[0]) - ord("a"), int(square[1:]) - 1


@cache
def squared_distance(one, other):
    (column, row), (other_column, other_row) = coordinates(one), coordinates(other)
    return (column - other_column) ** 2 + (row - other_row) ** 2


def walk(origin, steps):
    """The squares visited after leaving `origin`, one for each step."""
    column, row = coordinates(origin)
    route = []
    for across, down in steps:
        column, row = column + across, row + down
        route.append(square_at(column, row))
    return route


@cache
def lines(origin, shape, size):
    """The routes of a move such as straight:2, diagonal:1-3 or straight:any."""
    distances = [int(end) for end in ("1-15" if size == "any" else size).split("-")]
    steps = STRAIGHT_STEPS if shape == "straight" else DIAGONAL_STEPS
    lengths = range(distances[0], distances[-1] + 1)
    return [walk(origin, [step] * length) for step in steps for length in lengths]


@cache
def ells(origin, size, path):
    """The routes of a move such as ell:2x1."""
    short, long = sorted(map(int, size.split("x")))
    routes = []
    for along in STRAIGHT_STEPS:
        for aside in ((along[1], along[0]), (-along[1], -along[0])):
            long_first = walk(origin, [along] * long + [aside] * short)
            short_first = walk(origin, [aside] * short + [along] * long)
            routes += {
                "either": [long_first, short_first],
                "long-first": [long_first],
                "short-first": [short_first],
                "jump": [long_first[-1:]],
            }[path]
    return routes


class Board:
    """`squares` and `centre` are sets of names; `starts` and `marks` are keyed by colour."""

    def __init__(self, grid, first_head=None):
        rows = ["".join(line.split()) for line in grid.splitlines() if line.strip()]
        self.width, self.height = len(rows[0]), len(rows)
        symbols = {
            square_at(column, row): symbol
            for row, line in enumerate(rows)
            for column, symbol in enumerate(line)
        }

        def showing(wanted):
            return {square for square, symbol in symbols.items() if symbol == wanted}

        self.squares = set(symbols) - showing("x")
        self.centre = showing("#")
        self.starts = {colour: showing(colour[0].upper()).pop() for colour in COLOURS}
        self.marks = {colour: showing(colour[0]) for colour in COLOURS}
        self.chosen_first_heads = dict(first_head or {})

    def first_head(self, colour):
        """The mark closest to the colour's start; a tie is for the board's author to break."""
        start = self.starts[colour]
        distances = {mark: squared_distance(start, mark) for mark in self.marks[colour]}
        nearest = sorted(mark for mark in distances if distances[mark] == min(distances.values()))
        chosen = self.chosen_first_heads.get(colour)
        if chosen is None and len(nearest) == 1:
            return nearest[0]
        if chosen not in nearest:
            raise ValueError(f"first_head.{colour} must be one of {nearest}")
        return chosen


class Game:
    """A position. Whose turn it is, and when play stops, is left to the caller.

    Keyed by colour:
        totems    the totem's square, or None once it has reached the centre
        heights   how many pieces the totem has, its base included
        tops      "foot" or "head"
        loose     {square: "foot" or "head"} for the pieces still to collect
        hands     a list of cards
        hits      how often a rival's swap or bump has ended on the totem
    Shared:
        colours   those in play, in playing order from red
        arrived   the colours that have reached the centre, earliest first
        to_miss   the colours that are to miss their next turn
        draw_pile, discards   Counters of cards, since their order is unknown
    """

    def __init__(self, board, settings, setup, young=()):
        self.board = board
        self.settings = with_defaults(settings)
        self.young = set(young)
        self.colours = [colour for colour in COLOURS if colour in setup]
        self.totems, self.heights, self.tops = {}, {}, {}
        self.loose, self.first_heads, self.hands = {}, {}, {}
        self.full_heights, self.hand_sizes = {}, {}
        self.hits, self.hit_limits = Counter(), {}
        self.arrived, self.to_miss = [], set()
        self.draw_pile = Counter(self.settings["deck"])
        self.discards = Counter()
        for colour in self.colours:
            seat = setup[colour]
            self.totems[colour] = seat["totem"]
            self.heights[colour] = 1
            self.full_heights[colour] = own_rule(self.settings, seat, "pieces")
            self.hand_sizes[colour] = own_rule(self.settings, seat, "hand_size")
            self.hit_limits[colour] = own_rule(self.settings, seat, "hit_limit")
            self.tops[colour] = "foot"
            self.loose[colour] = dict.fromkeys(seat["heads"], "head")
            self.loose[colour] |= dict.fromkeys(seat["feet"], "foot")
            self.first_heads[colour] = seat["heads"][0]
            self.hands[colour] = list(seat["hand"])
            self.draw_pile -= Counter(seat["hand"])

    def is_complete(self, colour):
        return self.heights[colour] == self.full_heights[colour]

    def is_safe(self, colour):
        if self.is_complete(colour) and not self.settings["hit_complete"]:
            return True
        return self.hits[colour] >= self.hit_limits[colour]

    def open_squares(self):
        """Where any totem could pass over, or stop with nothing happening."""
        taken = self.board.centre.union(self.totems.values(), *self.loose.values())
        return self.board.squares - taken

    def collectable(self, colour):
        """The squares of the pieces that this totem could take next."""
        if self.settings["first_pickup"] == "nearest" and self.heights[colour] == 1:
            return {self.first_heads[colour]}
        if colour in self.young or not self.settings["alternate"]:
            return set(self.loose[colour])
        return {square for square, kind in self.loose[colour].items() if kind != self.tops[colour]}

    def targets(self, colour):
        """The squares, other than open ones, where this totem may stop."""
        return self.board.centre if self.is_complete(colour) else self.collectable(colour)

    def routes(self, origin, card):
        """Each way to play the card, as the squares visited, whatever stands on them."""
        if card == "pass":
            return []
        routes = []
        for move in self.settings["card"][card].split("+"):
            shape, size, *jump = move.split(":")
            if shape == "ell":
                ways = ells(origin, size, self.settings["ell_path"])
            else:
                ways = lines(origin, shape, size)
            # A jump touches nothing but its landing square.
            routes += [way[-1:] for way in ways] if jump else ways
        return routes

    def destinations(self, colour, card):
        targets = self.targets(colour)
        may_stop_short = self.settings["finish"] == "overshoot" and self.is_complete(colour)
        found, rivals, free = set(), set(), self.open_squares()
        if self.settings["effect"].get(card) in ("swap", "bump"):
            rivals = {self.totems[c] for c in self.colours if c != colour and not self.is_safe(c)}
        for route in self.routes(self.totems[colour], card):
            obstacle = next((square for square in route if square not in free), None)
            if obstacle is None:
                found.add(route[-1])
            elif (obstacle in targets and (obstacle == route[-1] or may_stop_short)) or (
                obstacle in rivals and obstacle == route[-1]
            ):
                found.add(obstacle)
        if self.settings["direction"] == "towards":
            here = self.totems[colour]
            return {
                end
                for end in found
                if any(squared_distance(end, t) < squared_distance(here, t) for t in targets)
            }
        return found

    def legal_actions(self, colour):
        """A set of (card, destination), the destination being None for a pass or a discard."""
        if colour in self.arrived:
            return set()
        cards = set(self.hands[colour])
        if "pass" in cards and self.settings["pass_card"] == "forced":
            return {("pass", None)}
        actions = {(card, to) for card in cards for to in self.destinations(colour, card)}
        if "pass" in cards:
            actions.add(("pass", None))
        if not actions or self.settings["discard"] == "free":
            actions |= {(card, None) for card in cards}
        return actions

    def greedy_actions(self, colour):
        """The legal actions that leave the totem closest to one of its present targets."""
        targets = self.targets(colour)
        scores = {}
        for card, to in self.legal_actions(colour):
            standing = to or self.totems[colour]
            scores[card, to] = min(squared_distance(standing, target) for target in targets)
        return {action for action, score in scores.items() if score == min(scores.values())}

    def left_of(self, colour):
        return self.colours[(self.colours.index(colour) + 1) % len(self.colours)]

    def move(self, colour, card, to):
        """Play an action, trusted to be legal, and return its effect as a replay gives it.

        Drawing is a separate step: see `draw`.
        """
        self.hands[colour].remove(card)
        self.discards[card] += 1
        effect, origin = self.settings["effect"].get(card), self.totems[colour]
        if to is None and card != "pass":
            return None
        if to in self.board.centre:
            self.totems[colour] = None
            self.arrived.append(colour)
            return None
        rival = next((c for c, square in self.totems.items() if to and square == to), None)
        self.totems[colour] = to or origin
        if to in self.loose[colour]:
            self.tops[colour] = self.loose[colour].pop(to)
            self.heights[colour] += 1
        if rival:
            self.hits[rival] += 1
            home = self.board.starts[rival]
            goes_home = effect == "bump" and home in self.open_squares()
            self.totems[rival] = home if goes_home else origin
            return {"name": effect, "colour": rival, "to": self.totems[rival]}
        if effect == "again":
            return {"name": "again", "colour": None, "to": None}
        neighbour = self.left_of(colour)
        if effect == "skip" and neighbour not in [colour, *self.arrived, *self.to_miss]:
            self.to_miss.add(neighbour)
            return {"name": "skip", "colour": neighbour, "to": None}
        return None

    def must_draw(self, colour):
        """Whether a player who has just moved takes a card."""
        return colour not in self.arrived and len(self.hands[colour]) < self.hand_sizes[colour]

    def drawable(self):
        """The cards that the next draw could bring, as a sorted list with repeats."""
        return sorted(self.draw_pile.elements()) or sorted(self.discards.elements())

    def draw(self, colour, card):
        """Take one of the `drawable` cards; an exhausted pile is first rebuilt from discards."""
        if self.draw_pile.total() == 0:
            self.draw_pile, self.discards = self.discards, Counter()
        self.draw_pile -= Counter([card])
        self.hands[colour].append(card)
