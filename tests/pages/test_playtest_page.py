import os
import re
from importlib.resources import files
from pathlib import Path

import evoarena


def test_a_finding_links_to_a_replay_that_opens_at_its_moment_and_names_stay_text(visit):
    name = "=1+1 &amp;" if os.name == "nt" else "<b>=1+1 &amp;"
    Path(f"{name}.sketch").write_text((files("evoarena.sim.maps") / "bundled/pitfall.sketch").read_text())
    result = evoarena.playtest(f"{name}.sketch", game_hours=25, seed=2)
    page = visit(result.report)
    assert page.inner_text("h1") == f"Playtest of {name}"
    assert result.findings[0].message in page.inner_text("body")
    assert result.styles[0].bot.name in page.inner_text("body")
    page.get_by_role("link", name="Watch it").first.click()
    page.wait_for_selector('.viewer[data-camera="follow"]')
    moment = float(re.search(r'"opening": "t=([\d.]+)', result.findings[0].replay.read_text("utf-8"))[1])
    assert moment > 0
    assert page.inner_text('[data-part="clock"]').startswith(f"{moment // 60:.0f}:{int(moment % 60):02}")
