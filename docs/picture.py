"""Photographs a replay for the README. It needs the `dev` extra and Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import evoarena

PICTURE = Path(__file__).with_name("replay.png")
BOTS = ["flag-runner"] * 3 + ["native"] * 3
MOMENT = "#t=83.6&player=1"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        replay = Path(folder, "match.html")
        evoarena.play(BOTS, map="ramparts", mode="ctf", seconds=180, replay=replay)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 680})
        page.goto(replay.as_uri() + MOMENT)
        page.wait_for_selector(".viewer[data-camera]")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
