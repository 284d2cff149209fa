"""The game viewer, in a report and in a page of its own."""

import pytest

import totem_sim
from tests.helpers import GREEDY
from totem_sim.game.board import load_board
from totem_sim.game.rules import Rules
from totem_sim.output.numbers import spoken
from totem_sim.output.web.data import move_data
from totem_sim.report.pages import replay_page


@pytest.fixture
def watch(page, tmp_path):
    def watch(replay):
        (tmp_path / "g.html").write_bytes(replay_page(replay))
        page.goto((tmp_path / "g.html").as_uri())
        return replay

    return watch


def data_of(page, selector, key):
    return page.eval_on_selector_all(selector, f"all => all.map(one => one.dataset.{key})")


def test_a_reports_viewer_shows_the_game_of_its_command(report, options, page):
    page.goto((report / "index.html").as_uri())
    page.click("text=The shortest")
    game = int(page.inner_text(".viewer pre").split()[-1])
    settings = {"effect.ell": "bump"}
    replay = totem_sim.replay(game, players=GREEDY, board=options["board"], settings=settings)
    for number, scene in enumerate(replay.scenes()):
        assert data_of(page, ".viewer .totem", "at") == list(scene.totems.values())
        assert set(data_of(page, ".viewer .piece", "at")) == scene.loose.keys()
        hands = [card for hand in scene.hands.values() for card in hand]
        assert data_of(page, "[data-card]", "card") == hands
        assert page.input_value(".viewer input") == str(number)
        page.keyboard.press("ArrowRight")
    assert page.inner_text(".told").endswith(replay.ending)


def test_a_tie_shows_both_totems_and_the_keys_work_at_once(run, page, tmp_path):
    words = ("--set", "equal_turns=true", "--game", 26, "--html", tmp_path / "g.html")
    assert run("replay", *words)[0] == 0
    page.set_viewport_size({"width": 390, "height": 660})
    page.goto((tmp_path / "g.html").as_uri())
    page.keyboard.press("End")
    assert sorted(page.locator(".hand em").all_inner_texts()) == [
        "tied, and loses the lots",
        "tied, and wins the lots",
    ]
    one, other = page.eval_on_selector_all(
        ".totem rect", "all => all.map(one => one.getBoundingClientRect().toJSON())"
    )
    assert max(abs(one[axis] - other[axis]) for axis in "xy") > 0.9 * one["width"]
    buttons = page.locator(".controls").bounding_box()
    assert buttons["y"] + buttons["height"] < 660 and page.evaluate("scrollY") == 0
    assert "the last round played out" in page.inner_text(".viewer")
    page.keyboard.press("Home")
    assert page.inner_text(".told") == "The deal."


def test_new_cards_unequal_heights_and_discards(watch, page):
    settings = {"card.hop": "straight:3:jump", "deck.hop": 20, "discard": "free"}
    replay = watch(totem_sim.replay(players="random:pieces=3,greedy", settings=settings))
    assert "1 of 3 pieces" in page.inner_text(".side") and "1 of 8" in page.inner_text(".side")
    seen = set()
    for turn in replay.turns:
        page.keyboard.press("ArrowRight")
        did = "plays" if turn["to"] else "passes" if turn["card"] == "pass" else "discards"
        jumps = page.locator(".move.jump").count()
        assert page.inner_text(".played b") == did
        assert jumps == (turn["card"] == "hop" and did == "plays")
        seen |= {did, jumps}
    assert seen >= {"plays", "discards", 1}


def test_a_totem_that_is_hit_moves_too(watch, page):
    settings = {"effect.ell": "bump", "effect.straight_any": "swap", "pieces": 3}
    replay = watch(totem_sim.replay(8, players=["greedy"] * 4, settings=settings, board="small"))
    number = next(n for n, turn in enumerate(replay.turns, 1) if turn["effect"])
    page.fill(".viewer input", str(number))
    assert data_of(page, ".totem", "at") == list(list(replay.scenes())[number].totems.values())
    turn = replay.turns[number - 1]
    assert data_of(page, ".move.hit", "route") == [f"{turn['to']} {turn['effect']['to']}"]
    assert page.inner_text(".played .effect") == f"on a rival: {turn['effect']['name']}"


def test_a_safe_totem_is_shown_only_where_a_card_can_hit(watch, page):
    for effect, safe in (("bump", 1), ("none", 0)):
        settings = {"effect.ell": effect, "pieces": 3}
        watch(totem_sim.replay(players="greedy:hit_limit=0,greedy", settings=settings))
        assert page.inner_text(".side").count("safe from hits") == safe


def test_a_missed_turn_and_each_colours_own_rules_are_shown(watch, page):
    settings = {"effect.pass": "skip", "pieces": 4}
    replay = watch(totem_sim.replay(1, players="greedy,greedy:hand_size=4", settings=settings))
    assert any(scene.missed for scene in replay.scenes())
    for scene in replay.scenes():
        missing = page.locator(".hand:has(em:text-is('misses a turn')) strong").all_inner_texts()
        assert [colour.lower() for colour in missing] == scene.missed
        page.keyboard.press("ArrowRight")
    helped = next(colour for colour, dealt in replay.deal.items() if len(dealt["hand"]) == 4)
    assert f"a hand of 4 cards for {helped}" in page.inner_text(".viewer")


def test_home_leaves_the_viewer_once_it_is_at_the_deal(report, page):
    page.goto((report / "index.html").as_uri())
    page.locator(".viewer .totem-board").scroll_into_view_if_needed()
    page.fill(".viewer input", "5")
    page.keyboard.press("Home")
    assert page.inner_text(".told") == "The deal." and page.evaluate("scrollY") > 0
    page.keyboard.press("Home")
    page.wait_for_function("() => scrollY === 0")


def test_a_review_has_a_curve_that_follows_the_slider_and_the_better_move(watch, page):
    replay = watch(
        totem_sim.replay(players="child,planner", review=True, games=3000, settings={"pieces": 4})
    )
    number = next(n for n, mistake in replay.review.mistakes.items() if mistake.better.move.to)
    page.fill(".viewer input", str(number))
    assert page.get_attribute(".cursor", "transform") == f"translate({number})"
    assert data_of(page, ".move.better", "route")[0].endswith(
        replay.review.mistakes[number].better.move.to
    )
    assert f"red {spoken(replay.review.chances_after(number)['red'])}" in page.inner_text(
        ".chances"
    )
    topmost = page.eval_on_selector(
        ".move.better", "arrow => !arrow.nextElementSibling?.matches('.totem')"
    )
    assert topmost and "A mistake" in page.inner_text(".advice")
    turning = replay.review.turning_point.turn.number
    assert page.get_attribute(".turning", "x") == str(turning - 1)
    page.click(f".summary >> text='See turn {turning}'")
    assert page.input_value(".viewer input") == str(turning)
    assert "This is the turning point" in page.inner_text(".advice")
    assert page.inner_text(".scale").startswith("turn 5")
    watch(totem_sim.replay(players=GREEDY))
    assert page.locator(".review").is_hidden()


@pytest.mark.parametrize(
    ("settings", "card", "to", "occupied", "route"),
    [
        ({}, "ell", "d4", ["c3"], "c2 d2 d3 d4"),
        ({}, "ell", "d4", ["d3"], "c2 c3 c4 d4"),
        ({"ell_path": "jump"}, "ell", "d4", ["c3", "d3"], "c2 d4"),
        ({"card.ell": "diagonal:4", "finish": "overshoot"}, "ell", "f5", [], "c2 d3 e4 f5"),
    ],
)
def test_a_move_is_drawn_along_a_route_that_was_clear(settings, card, to, occupied, route):
    move = move_data(load_board("standard"), Rules().changed(settings), card, "c2", to, occupied)
    assert move == {"squares": route.split(), "jumps": len(route.split()) == 2}
