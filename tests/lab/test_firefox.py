"""The lab and the viewer in Firefox, where it and geckodriver are on the PATH."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import totem_sim
from totem_sim.game.board import load_board
from totem_sim.report.pages import replay_page

FIREFOX, DRIVER = shutil.which("firefox"), shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="needs firefox and geckodriver")


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        driver.implicitly_wait(120)  # the engine may first be compiled
        yield driver


def test_designing_playing_and_watching(firefox, address, folder, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def until(is_so):
        WebDriverWait(firefox, 120, 0.05).until(lambda _: is_so())

    def middle(square):
        script = f"return document.querySelector('[data-square={square}]').getBoundingClientRect()"
        box = firefox.execute_script(script)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press(name):
        firefox.find_element(By.XPATH, f"//button[.='{name}' and not(@disabled)]").click()

    firefox.get(address)
    assert "Turn order" in find("#figures").text
    find("#board-name").send_keys(Keys.END, " attic")
    drag = ActionBuilder(firefox, duration=0)
    drag.pointer_action.move_to_location(*middle("e1")).pointer_down()
    drag.pointer_action.move_to_location(*middle("d1")).pointer_up()
    drag.perform()
    until(lambda: load_board(folder / "board.toml").grid[0] == "R.gr.....G")
    find("#board-name").send_keys("s")
    firefox.refresh()
    until(lambda: load_board(folder / "board.toml").name == "standard attics")

    press("Play")
    press("Deal")
    find("#hand button:not(.idle)").click()
    find("#moves button").click()
    until(lambda: len(json.loads((folder / "lab.json").read_text())["game"]["actions"]) == 1)

    replay = totem_sim.replay()
    (tmp_path / "game.html").write_bytes(replay_page(replay))
    firefox.get((tmp_path / "game.html").as_uri())
    find("body").send_keys(Keys.END)
    assert find(".told").text.endswith(replay.ending)
