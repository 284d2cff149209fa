"""Playing, as people do it."""

import itertools
import re

import pytest
from playwright.sync_api import expect

import totem_sim
from tests.lab.using import (
    deal,
    enter,
    look_again,
    play_on,
    press,
    project_of,
    start_from,
    wait_for,
)

pytestmark = pytest.mark.usefixtures("unscored")


EVENTFUL = (
    'pieces = 2\nhand_size = 1\nequal_turns = true\neffect.pass = "skip"\nfinish = "overshoot"'
)


def test_a_game_with_its_news_a_hint_a_review_and_a_step_back(visit, folder):
    (folder / "rules.toml").write_text(EVENTFUL)
    page = visit()
    press(page, "Play")
    number = deal(page, 5805)  # it has every kind of news
    game = totem_sim.Game(number, players="human,planner", rules=folder / "rules.toml")
    play_on(page, game)
    press(page, "↶ Take back")
    game.undo()
    expect(page.locator("#turns li")).to_have_count(len(game.turns))
    press(page, "Hint")
    expect(page.locator("#hint .choice")).to_have_text(re.compile(r"[\w ]+: wins [\w ]+%$"))
    play_on(page, game)
    expect(page.locator("#hint .choice")).to_have_count(0)
    page.reload()
    announced = set()
    while not game.over:
        wait_for(page, '#game[data-state="turn"]')
        told = page.inner_text("#game")
        assert ("None of your cards can move" in told) == game.stuck
        assert ("Last round" in told) == game.last_round
        assert game.to_move not in game.missed or "misses a turn" in told
        announced |= {line for line in ("None of", "Last round", "misses") if line in told}
        play_on(page, game)
    assert len(announced) == 3
    expect(page.locator("#tie")).to_contain_text(f"same round, and {game.winner} won the lots")
    press(page, "Review the game")
    expect(page.locator("#review")).to_contain_text("mistake")
    page.keyboard.press("Control+z")
    assert project_of(page)["game"]["is_reviewed"]

    press(page, "Back to the table")
    for _ in range(3):
        press(page, "◀ Step back")
    press(page, "Play on from here")
    press(page, "Save it first")
    wait_for(page, '#game[data-state="turn"]')
    (file,) = folder.glob("games/*.json")
    assert file.name == f"game-1-standard-{game.winner}-wins.json"
    assert totem_sim.Game.load(file).turns == game.turns
    game.rewind(len(game.turns) - 3)
    play_on(page, game)


def test_the_house_rules_in_the_editor_and_at_the_table(visit, folder):
    page = visit()
    press(page, "Rules")
    page.select_option("#turn_order", "rotating")
    page.click("#spite")
    page.select_option("#hit_limit", label="1 hit")
    press(page, "Deck")
    page.select_option("[id='effect.ell']", "bump")
    expect(page.locator("#kind-ell .totem-card")).to_contain_text("sends a rival home")
    settings = {"turn_order": "rotating", "spite": "true", "hit_limit": "1", "effect.ell": "bump"}
    assert project_of(page)["design"]["settings"] == settings

    def meetings():
        """Games in which the person to move can land on the rival."""
        for number in itertools.count():
            game = totem_sim.Game(number, players="human,greedy", board="small", settings=rules)
            while not game.over:
                rival = game.position.seats[1 - game.position.to_move].totem
                yield from (game for action in game.legal_actions() if action.to == rival)
                game.push(game.legal_actions()[0])

    rules = {"turn_order": "rotating", "effect.ell": "bump", "max_rounds": 30, "hit_limit": 1}
    game = next(meetings())
    game.save(folder.parent / "meeting.json")
    press(page, "Play")
    page.set_input_files("#game-file", folder.parent / "meeting.json")
    wait_for(page, '#game[data-state="turn"]')
    *_, scene = game.scenes()
    expect(page.locator("#news")).to_contain_text(f"Round {scene.round}: ")
    (rival,) = scene.totems.keys() - {game.to_move}
    page.click("#hand [data-card=ell] >> nth=0")
    press(page, f"{scene.totems[rival]}: land on {rival}")
    page.get_by_role("button", name=f"sends {rival} home").first.click()
    expect(page.locator(f"#standings .{rival} .tag")).to_have_text("safe")
    expect(page.locator("#play-board .start")).to_have_count(2)
    press(page, "How to play")
    assert page.inner_text("#how-to-play").count("its start") <= 2
    expect(page.locator(f"#play-board .move.hit.{rival}")).to_have_count(1)


def test_a_family_at_one_tablet(visit, folder):
    start_from(folder, people=["Ann", "Zoé"], pieces=2, hand_size=2)
    page = visit(viewport={"width": 1024, "height": 768}, has_touch=True)
    press(page, "Play")
    game = totem_sim.Game(deal(page), rules=folder / "rules.toml")
    show = page.get_by_role("button", name="Press and hold")
    for _ in range(2):
        name = ["Ann", "Zoé"][game.position.seats[game.position.to_move].player]
        press(page, f"Press and hold to see {name}'s cards")  # as a key does
        play_on(page, game)
    for _ in range(2):
        show.tap()
    page.wait_for_timeout(800)
    expect(page.locator("#hand")).to_have_count(0)
    show.hover()
    page.mouse.down()
    wait_for(page, "#hand")
    page.mouse.up()

    (folder / "rules.toml").write_text("pieces = 5")
    look_again(page)
    press(page, "Undo that")
    expect(page.locator("#notes")).to_be_empty()
    kept = project_of(page)
    assert (kept["design"]["people"], len(kept["game"]["actions"])) == (["Ann", "Zoé"], 2)
    press(page, "Hint")
    expect(page.locator("#hint .choice").last).to_be_in_viewport(ratio=1)
    press(page, "Save game")
    expect(page.locator("#notes")).to_contain_text("is saved")
    press(page, "◀ Step back")  # which nothing covers
    press(page, "Back to the game")
    azerty = {"key": "é", "code": "Digit2"}
    page.dispatch_event("#seat", "keydown", azerty)
    expect(page.locator("#hand button").nth(1)).to_have_attribute("aria-pressed", "true")
    for keys in ({"key": "Z", "code": "KeyZ"}, {"key": "я", "code": "KeyZ"}):
        page.dispatch_event("#seat", "keydown", keys | {"ctrlKey": True})
    assert project_of(page)["game"]["actions"] == []


WATCH_HEADINGS = """() => {
    const seat = document.querySelector("#seat");
    window.headings = new Set();
    const note = () => headings.add(seat.querySelector("h2")?.textContent);
    new MutationObserver(note).observe(seat, {subtree: true, childList: true, characterData: true});
}"""


def test_a_handicap_stays_with_its_place_and_no_game_is_lost(visit):
    page = visit()
    press(page, "Rules")
    page.select_option("#first", "player1")
    press(page, "Players")
    page.select_option("#player1", "child")
    page.click("#player1-options summary")
    enter(page, "player1.hand_size", "7")
    expect(page.locator("#player1-options summary")).to_have_text("With a hand of 7 cards")
    press(page, "Play")
    expect(page.locator("#sitter2")).to_have_value("human")
    expect(page.locator("label[for=sitter1]")).to_contain_text("with a hand of 7 cards")
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate(WATCH_HEADINGS)
    deal(page)
    wait_for(page, "#hand")
    assert page.evaluate("[...headings]")[-2] == "The deal"  # a rival's turn is shown, not skipped
    expect(page.locator("#turns li")).to_have_count(1)
    expect(page.locator("#standings")).to_contain_text("child, with a hand of 7")
    game = project_of(page)["game"]
    assert [player["options"] for player in game["design"]["players"][:2]] == [
        {"hand_size": "7"},
        {},
    ]

    press(page, "Games…")
    page.select_option("#sitter1", "master")
    for answer in ("Cancel", "Do not save"):
        press(page, "Deal")
        press(page, answer)
    expect(page.locator("#obstacle")).to_contain_text("Master cannot solve this game")
    assert project_of(page)["game"] == game
