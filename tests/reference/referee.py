"""Follow a recorded game on the twin, and object to the first thing that breaks a rule."""

from collections import Counter

from tests.reference import twin

USUAL_COLOURS = {
    1: ["red"],
    2: ["red", "blue"],
    3: ["red", "green", "blue"],
    4: ["red", "green", "blue", "yellow"],
}


def require(condition, message):
    # Not an assert statement, which `python -O` would drop.
    if not condition:
        raise AssertionError(message)


def check_game(board, settings, record, young=(), on_turn=None, on_round=None):
    """Raise AssertionError unless `record`, a replay, is a whole legal game.

    `on_turn(game, turn_number, colour)` sees the position before each turn; `turn_number` is the
    index into `record["turns"]`, so it starts at 0. `on_round(game)` sees it after each whole
    round. Returns the final position.
    """
    settings = twin.with_defaults(settings)
    setup, turns = record["setup"], record["turns"]
    check_colours(settings, setup)
    require(turns, "the record has no turns")
    order = turn_order(setup, first=turns[0]["colour"])
    check_pieces(board, settings, setup)
    check_deal(settings, setup, order)

    game = twin.Game(board, settings, setup, young)
    number = 0
    for number, colour in enumerate(movers(game, order[0], turns, on_round)):
        require(number < len(turns), f"the record stops early, after {len(turns)} turns")
        turn = turns[number]
        require(
            turn["colour"] == colour, f"turn {number}: {turn['colour']} plays in place of {colour}"
        )
        if on_turn is not None:
            on_turn(game, number, colour)
        check_and_play_turn(game, number, turn)
    require(number + 1 == len(turns), f"turn {number + 1}: the game is already over")

    possible_winners = game.arrived or [None]
    require(
        record["winner"] in possible_winners,
        f"the winner is given as {record['winner']}, but must be among {possible_winners}",
    )
    return game


def turn_order(setup, first):
    require(first in setup, f"{first} starts but is not in play")
    colours = [colour for colour in twin.COLOURS if colour in setup]
    place = colours.index(first)
    return colours[place:] + colours[:place]


def movers(game, starter, turns, on_round=None):
    """The colour of each turn in its order, which the caller plays and has added to `turns`."""
    settings, played = game.settings, 0
    most = settings["max_rounds"] * len(game.colours)
    while not game.arrived:
        for colour in turn_order(game.colours, starter):
            if colour in game.to_miss:
                game.to_miss.remove(colour)
                continue
            goes = True
            while goes:
                if played == most or (game.arrived and not settings["equal_turns"]):
                    return
                yield colour
                goes = (turns[played]["effect"] or {}).get("name") == "again"
                played += 1
        if on_round is not None:
            on_round(game)
        if settings["turn_order"] == "rotating":
            starter = game.left_of(starter)


def check_colours(settings, setup):
    require(len(setup) in USUAL_COLOURS, f"set-up: {len(setup)} colours are in play")
    expected = settings["colours"] or USUAL_COLOURS[len(setup)]
    require(
        sorted(setup) == sorted(expected),
        f"set-up: the colours in play are {list(setup)}, not {list(expected)}",
    )


def check_pieces(board, settings, setup):
    taken = set()
    for colour, seat in setup.items():
        heads, feet = seat["heads"], seat["feet"]
        pieces = twin.own_rule(settings, seat, "pieces")
        due = pieces // 2, (pieces - 1) // 2
        require(
            (len(heads), len(feet)) == due,
            f"set-up: {colour} needs {due[0]} heads and {due[1]} loose feet",
        )
        require(
            seat["totem"] == board.starts[colour],
            f"set-up: {colour}'s base is on {seat['totem']}, not {board.starts[colour]}",
        )
        require(
            heads[0] == board.first_head(colour),
            f"set-up: {colour}'s first head is on {heads[0]}, not {board.first_head(colour)}",
        )
        for square in [seat["totem"], *heads, *feet]:
            require(square in board.squares, f"set-up: {colour}'s {square} is off the board")
            require(square not in board.centre, f"set-up: {colour}'s {square} is in the centre")
            require(square not in taken, f"set-up: two pieces share {square}")
            taken.add(square)
        check_placed(board, settings, colour, "heads", heads[1:])
        check_placed(board, settings, colour, "feet", feet)
    if settings["placement"] == "mirrored":
        check_mirrored(board, settings, setup)


def check_placed(board, settings, colour, kind, squares):
    fixed = settings[kind].get(colour)
    if fixed:
        require(
            sorted(squares) == sorted(fixed),
            f"set-up: {colour}'s {kind} are fixed on {fixed}, but stand on {squares}",
        )
    elif settings["placement"] != "anywhere":
        unmarked = sorted(set(squares) - board.marks[colour])
        require(not unmarked, f"set-up: {colour} has {kind} off its marks, on {unmarked}")


def rotated(board, square, quarter_turns):
    """Where a square ends up when the board is turned clockwise."""
    column, row = twin.coordinates(square)
    width, height = board.width, board.height
    for _ in range(quarter_turns):
        column, row = height - 1 - row, column
        width, height = height, width
    return twin.square_at(column, row)


def check_mirrored(board, settings, setup):
    for colour in setup:
        require(
            not settings["heads"].get(colour) and not settings["feet"].get(colour),
            f"set-up: mirrored placement leaves no room for {colour}'s fixed pieces",
        )

    def layout(colour, quarter_turns):
        heads, feet = setup[colour]["heads"], setup[colour]["feet"]
        groups = [[board.starts[colour]], board.marks[colour], heads[:1], heads[1:], feet]
        return [{rotated(board, square, quarter_turns) for square in group} for group in groups]

    # An oblong board only fits its own outline after a half turn.
    rotations = (1, 2, 3) if board.width == board.height else (2,)
    model, *others = setup
    for colour in others:
        require(
            any(layout(model, quarter_turns) == layout(colour, 0) for quarter_turns in rotations),
            f"set-up: {colour}'s arrangement is not a rotation of {model}'s",
        )


def check_deal(settings, setup, order):
    extra_cards = dict(zip(order, settings["extra_cards"], strict=False))
    dealt = Counter()
    for colour in order:
        hand = setup[colour]["hand"]
        due = twin.own_rule(settings, setup[colour], "hand_size") + extra_cards.get(colour, 0)
        require(len(hand) == due, f"set-up: {colour} is dealt {len(hand)} cards, not {due}")
        dealt.update(hand)
    surplus = dealt - Counter(settings["deck"])
    require(not surplus, f"set-up: the hands hold cards that the deck lacks: {dict(surplus)}")


def check_and_play_turn(game, number, turn):
    colour, card, to, drew = turn["colour"], turn["card"], turn["to"], turn["drew"]
    who = f"turn {number}: {colour}"

    require(card in game.hands[colour], f"{who} plays {card} but holds {game.hands[colour]}")
    legal = game.legal_actions(colour)
    require(
        (card, to) in legal,
        f"{who} may not play {card} from {game.totems[colour]} to {to}; "
        f"the legal actions are {sorted(legal, key=str)}",
    )
    effect = game.move(colour, card, to)
    require(turn["effect"] == effect, f"{who} has the effect {effect}, not {turn['effect']}")

    if game.must_draw(colour):
        require(drew is not None, f"{who} must draw a card")
        require(drew in game.drawable(), f"{who} draws {drew}, which is not in the draw pile")
        game.draw(colour, drew)
    else:
        require(drew is None, f"{who} draws {drew} but is not due a card")
