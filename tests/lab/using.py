"""What a user does on the page, and sees there."""

from playwright.sync_api import expect

expect.set_options(timeout=120_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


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


def kept(page):
    return page.evaluate("JSON.parse(localStorage.getItem('totem-lab-1'))")


def grid(page):
    return kept(page)["design"]["board"]["grid"]


def measured(page):
    """The scorecard's figures by measure, once they are final."""
    expect(page.locator("#scorecard")).to_have_attribute("data-state", "done")
    return page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("[data-measure]")].map((row) =>
            [row.dataset.measure, [...row.querySelectorAll(".figure")].map(f => f.textContent)]))"""
    )
