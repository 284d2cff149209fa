"""Follow the lab's blue button from five designs, in a browser, and print where it leads.

    python -m experiments.blue_button [NAME...]

It needs Chromium, and takes several minutes. tests/lab does the same with short games.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM
from tests.lab.conftest import lab_on
from tests.lab.using import follow_the_blue_button, start_from

STARTS = {
    "standard": {},
    "small": {"board": "small"},
    "lopsided": {"board": "random:1:lopsided"},
    "family": {"player1": "child"},
    "endless": {"direction": "towards", "max_rounds": 20},
}

if __name__ == "__main__":
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(1_800_000)
        for name in sys.argv[1:] or STARTS:
            with tempfile.TemporaryDirectory() as folder, lab_on(Path(folder)) as address:
                start_from(Path(folder), **STARTS[name])
                page.goto(address)
                print(name)
                for said, step in follow_the_blue_button(page):
                    print(f"  {said} [{step}]", flush=True)
                page.goto("about:blank")
