"""What a user does on the page, and sees there."""

import json
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from totem_sim.game.board import load_board
from totem_sim.lab.design import Blueprint, Sketch
from totem_sim.lab.project import Project

expect.set_options(timeout=120_000)


# A third of the cost of Playwright's own click.
_PRESS = """name => [...document.querySelectorAll("button:enabled")].some((button) => {
    const label = button.ariaLabel ?? button.textContent;
    if (label !== name || !button.checkVisibility()) return false;
    button.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = button.getClientRects()[0];
    if (!button.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return false;
    button.focus();
    button.click();
    return true;
})"""


def press(page, name):
    """Press the button of this name, as soon as it is enabled and nothing covers it."""
    page.wait_for_function(_PRESS, arg=name, polling=25)


def middle(page, square, board="design-board"):
    script = "selector => document.querySelector(selector).getBoundingClientRect().toJSON()"
    box = page.evaluate(script, f"#{board} [data-square={square}]")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, *squares):
    page.mouse.move(*middle(page, squares[0]))
    page.mouse.down()
    for square in squares[1:]:
        page.mouse.move(*middle(page, square))
    page.mouse.up()


def enter(page, field, text):
    page.fill(f"[id='{field}']", text)
    page.keyboard.press("Enter")


def wait_for(page, selector):
    """Playwright's own waits look ever less often, which adds up to many seconds."""
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector, polling=25)


def project_of(page):
    """What the page's project holds on the disk, once all has been saved."""
    wait_for(page, '#where[data-state="saved"]')
    return json.loads(Path(page.get_attribute("#where", "title"), "lab.json").read_text())


def grid(page):
    return project_of(page)["design"]["board"]["grid"]


def look_again(page):
    """Come back to a tab, which then asks for news without waiting for its next second."""
    page.evaluate("dispatchEvent(new Event('visibilitychange'))")


def measured(page):
    """The scorecard's figures by measure, once they are final."""
    wait_for(page, '#scorecard[data-state="done"]')
    return page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("[data-measure]")].map((row) =>
            [row.dataset.measure, [...row.querySelectorAll(".figure")].map(f => f.textContent)]))"""
    )


def start_from(folder, board="standard", people=(), **keys):
    design = Blueprint.from_set_keys(Sketch.of(load_board(board)), keys, people)
    Project(folder).update(lambda state: state.change("start", state.design, design))


# What the page says, and its blue button, once it has stopped measuring.
_SETTLED = """() => {
    const main = document.querySelector("main:not([hidden])");
    if (!main || main.querySelector("#searching, [data-state]:not([data-state=done])")) return null;
    const said = main.querySelectorAll("#verdict, #left, #outcome :is(h2, li), #who-plays h2");
    const blue = main.querySelector("button.primary")?.textContent ?? "";
    return said.length > 0 && [[...said].map((part) => part.textContent).join(" "), blue];
}"""


def follow_the_blue_button(page, people=3):
    """What the page says at each step, with its blue button, until that is for playing or gone."""
    for _ in range(30):
        said, step = page.wait_for_function(_SETTLED, polling=25).json_value()
        yield said, step
        if step in ("Play it", ""):
            return
        if said == "Who plays?":
            press(page, f"{people} people")
            wait_for(page, "#who-plays .sitter")
        press(page, step)
    raise AssertionError("the blue button goes round in circles")


def play_on(page, game):
    """Make the reference game's first legal move on the page too."""
    wait_for(page, '#game[data-state="turn"]')
    hand = page.locator("#hand button").evaluate_all("cards => cards.map(c => c.dataset.card)")
    seat = game.position.seats[game.position.to_move]
    assert hand == [game.setup.rules.cards[card] for card in seat.hand]
    made = len(game.turns)
    game.push(game.legal_actions()[0])
    turn = game.turns[made]
    page.keyboard.press(str(hand.index(turn["card"]) + 1))
    if turn["to"]:
        page.mouse.click(*middle(page, turn["to"], "play-board"))
    else:
        page.click("#moves button.primary >> nth=-1")
    expect(page.locator("#turns li")).to_have_count(len(game.turns))


def deal(page, number=7):
    page.evaluate(f"Math.random = () => {(number + 0.5) / 1_000_000}")
    press(page, "Deal")
    wait_for(page, "#game:not([hidden])")
    return project_of(page)["game"]["number"]


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    faults = [(rule["id"], node["html"]) for rule in violations for node in rule["nodes"]]
    assert not faults, faults
