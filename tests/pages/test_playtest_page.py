"""The page of a playtest, in a real browser."""

import io
import os
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from pages.viewing import part, picture, pixel_of, shown

import evoarena

NAME = "=1+1 &amp;" if os.name == "nt" else "<b>=1+1 &amp;"
SIZES = pytest.mark.parametrize("size", [(1280, 800), (390, 780)])


@pytest.fixture(scope="module")
def pitfall(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / f"{NAME}.sketch"
    path.write_text((files("evoarena.sim.maps") / "bundled/pitfall.sketch").read_text())
    return evoarena.playtest(path, game_hours=25, seed=2, out=path.with_name("run"))


def on_map(page):
    return shown(page, ".map")


def pixel_on_page(page, name):
    box = part(page, "overlay").bounding_box()
    return np.add(on_map(page)["pixels"][name], (box["x"], box["y"])).tolist()


def map_picture(page):
    on_map(page)
    return imread(io.BytesIO(part(page, "overlay").screenshot()))[..., :3]


@SIZES
def test_it_opens_with_the_five_highlights_beside_the_map_and_nothing_sticks_out(visit, pitfall, size):
    page = visit(pitfall.report, size=size)
    assert page.inner_text("h1") == f"Playtest of {NAME}"
    assert page.locator(".highlights li").all_inner_texts() == pitfall.highlights
    assert page.locator(".highlights li").first.bounding_box()["y"] < size[1] - 60
    page.evaluate("document.querySelectorAll('main details').forEach((one) => { one.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    assert page.evaluate(
        "[...document.querySelectorAll('.wide')].every((one) => one.scrollWidth <= one.clientWidth)"
    )
    assert pitfall.report.stat().st_size < 5_000_000


def test_a_short_verdict_is_not_broken_over_lines(visit, pitfall):
    verdicts = visit(pitfall.report, size=(320, 800)).locator("td", has_text=re.compile("^(high|low)$"))
    count_lines = """(cells) => cells.map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert set(verdicts.evaluate_all(count_lines)) == {1}


def test_without_scripts_it_still_lists_every_place_and_finding(visit, pitfall):
    page = visit(pitfall.report, java_script_enabled=False)
    assert page.locator("#places .place").all_text_contents() == [one.name for one in pitfall.places]
    assert pitfall.findings[0].cause in page.inner_text("#finding-1")


def test_the_plan_has_x_to_the_right_and_y_upward_at_one_scale(visit, pitfall):
    pixels = on_map(visit(pitfall.report))["pixels"]
    points = np.array([one.position[:2] for one in pitfall.places])
    drawn = np.array([pixels[one.name] for one in pitfall.places]) * (1, -1)
    scale = np.ptp(drawn[:, 0]) / np.ptp(points[:, 0])
    assert drawn - drawn[0] == pytest.approx(scale * (points - points[0]), abs=0.1)


def test_pointing_at_a_row_lights_its_place_and_pointing_at_the_place_lights_the_row(visit, pitfall):
    page, name = visit(pitfall.report, size=(1280, 800)), "the east rocket launcher"
    row, plain = page.locator("h2:text('Item control') ~ .wide tr", has_text=name), map_picture(page)
    row.locator("td").last.hover()
    assert on_map(page)["lit"] == [name]
    assert (map_picture(page) != plain).any(axis=2).sum() > 200
    page.mouse.move(*pixel_on_page(page, "the heavy armour"))
    on_map(page)
    assert "lit" not in (row.get_attribute("class") or "")
    page.mouse.move(*pixel_on_page(page, name))
    on_map(page)
    assert "lit" in row.get_attribute("class")
    assert part(page, "card").inner_text().startswith(name.capitalize())


def test_the_keyboard_and_a_finger_light_a_finding_s_extent(visit, pitfall):
    page = visit(pitfall.report, size=(390, 780), is_mobile=True, has_touch=True)
    for choose in (page.locator("#finding-1 strong").tap, page.locator(".highlights li").first.focus):
        choose()
        edges = np.array(on_map(page)["mark"]["centres"])
        assert len(edges) > 50
        assert np.median(abs(edges[:, 0] - 912)) < 300, "about the pits"
        page.keyboard.press("Escape")
        assert on_map(page)["mark"] is None
    page.touchscreen.tap(*pixel_on_page(page, "the armour"))
    assert on_map(page)["lit"] == ["the armour"]


def test_each_layer_and_the_3d_view_draw_another_picture_with_a_key(visit, pitfall):
    page, pictures = visit(pitfall.report), []
    for layer in ("deaths", "kills", "exposure", "sight", "first", "heights", "traffic"):
        part(page, "layer").select_option(layer)
        pictures.append(map_picture(page)[:300].tobytes())
        assert part(page, "key").inner_text()
    page.get_by_role("button", name="3D").click()
    assert len({*pictures, map_picture(page)[:300].tobytes()}) == 8


def test_the_view_from_a_point_follows_a_click(visit, pitfall):
    page, shares = visit(pitfall.report), []
    part(page, "layer").select_option("sight")
    for name in ("the north-west spawn point", "the heavy armour"):
        page.mouse.click(*pixel_on_page(page, name))
        on_map(page)
        shares.append(int(re.match(r"\d+", part(page, "key").inner_text())[0]))
    assert 0 < shares[0] < 30 < shares[1]


def test_a_finding_s_replay_opens_on_its_place_with_its_words_and_leads_back(visit, pitfall):
    page, finding = visit(pitfall.report), pitfall.findings[0]
    page.get_by_role("link", name="Watch it").first.click()
    page.wait_for_selector(".viewer[data-camera]")
    state, image = shown(page), picture(page)
    assert f"{finding.message} {finding.cause}" in page.inner_text(".subject")
    row, column = pixel_of(finding.position, state["matrix"], image)
    assert (row / image.shape[0], column / image.shape[1]) == pytest.approx((0.5, 0.5), abs=0.3)
    trail = page.evaluate(
        """async ([start, who]) => {
        const [scrub, trail] = [document.querySelector('[data-part=scrub]'), []];
        for (let time = start; time < start + 4; time += 0.2) {
            scrub.value = time;
            scrub.dispatchEvent(new Event('input'));
            await new Promise(requestAnimationFrame);
            trail.push(document.querySelector('.viewer').shown.players[who].position);
        }
        return trail;
    }""",
        [state["time"], state["player"]],
    )
    assert np.linalg.norm(np.subtract(trail, finding.position), axis=1).min() < 64, "it goes over this edge"
    page.get_by_role("link", name="The report").click()
    page.wait_for_selector("#finding-1.lit")


def test_a_map_s_own_names_stay_text_and_a_mesh_keeps_its_axes(visit):
    label = "</script><img src=x>"
    Path("yard.obj").write_text("v 0 2 0\nv 30 2 0\nv 30 2 20\nv 0 2 20\nf 1 4 3 2\n")
    things = [("spawn", 3, 3, ""), ("spawn", 27, 17, ""), ("target_location", 15, 10, label)]
    entries = (
        f'[[entities]]\nclassname = "{kind}"\nposition = [{x}, 2, {z}]\nkeys.message = "{text}"'
        for kind, x, z, text in things
    )
    Path("yard.obj.toml").write_text("\n".join(entries))
    result = evoarena.playtest("yard.obj", game_hours=1, evolve=False)
    page, name = visit(result.report), f"the {label}"
    page.mouse.move(*pixel_on_page(page, name))
    on_map(page)
    assert re.fullmatch(
        rf"The {label}\s+x 1[45][\d.]*, y 2, z (9|10)[\d.]*",
        "\n".join(part(page, "card").inner_text().split("\n")[:2]),
    )
    assert page.locator("img").count() == 0


@pytest.mark.openarena
@pytest.mark.slow
def test_a_real_map_is_shown_floor_by_floor(visit):
    page = visit(evoarena.playtest("openarena:aggressor", game_hours=1, evolve=False).report)
    covered = []
    for floor in ("0", "1", ""):
        part(page, "floor").select_option(floor)
        image = map_picture(page)
        covered.append((image != image[40, -5]).any(axis=2).mean())
    assert covered[0] + 0.03 < covered[1] < covered[2]
