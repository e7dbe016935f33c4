"""Which solids can be seen through, in compiled maps and in editor files alike."""

import pytest
from maps.editor_support import box, brush, patch, world
from maps.map_support import DETAIL, NODRAW, SEE_THROUGH, SOLID, TRANSLUCENT, Bsp, arch, write_pk3

from evoarena.sim.maps import load_level
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.shaders import parse_shaders

LIGHT = "{ map $lightmap \n blendFunc filter }"
SCRIPT = f"""
textures/glass {{ surfaceparm trans \n {{ map a.tga \n blendFunc add }} {LIGHT} }}
textures/decal {{ polygonOffset \n surfaceparm trans \n {{ map a.tga \n blendFunc blend }} }}
textures/caulk {{ surfaceparm nodraw }}
textures/nodraw {{ surfaceparm nodraw \n surfaceparm nonsolid \n surfaceparm trans }}
textures/weapclip {{ surfaceparm nodraw \n surfaceparm trans }}
"""
THIN = (0, -64, 0), (8, 64, 128)  # its first two faces are the broad ones


@pytest.fixture(autouse=True)
def no_game(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOARENA_OPENARENA", str(tmp_path / "nowhere"))


def last_is_clear(level):
    return bool(level.brushes["contents"][-1] & SEE_THROUGH)


@pytest.mark.parametrize(
    ("body", "is_clear"),
    [
        (f"{{ map a.tga \n blendFunc GL_ONE GL_ONE }} {LIGHT}", True),
        ("{ map a.tga \n blendFunc GL_DST_COLOR GL_ZERO }", True),
        ("{ map a.tga \n blendFunc GL_ONE GL_ZERO \n alphaFunc GE128 }", True),
        ("{ map a.tga \n alphaFunc GT0 } { map b.tga \n depthFunc equal }", True),
        ("surfaceparm trans \n { map a.tga \n blendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA }", True),
        ("{ map a.tga \n blendFunc blend }", False),
        ("surfaceparm trans \n { map a.tga } { map glow.tga \n blendFunc add }", False),
        ("{ map fire.tga \n blendFunc GL_ONE GL_ZERO } { map bars.tga \n alphaFunc GE128 }", False),
        ("{ map a.tga \n blendFunc add } { map b.tga }", False),
        ("surfaceparm sky \n { map clouds.tga \n blendFunc add }", False),
        ("portal \n { map mirror.tga \n blendFunc add }", False),
        ("surfaceparm trans", False),
    ],
)
def test_a_shader_is_seen_through_if_none_of_its_stages_covers_what_is_behind(body, is_clear):
    assert ("see-through" in parse_shaders(f"textures/a\n{{\n{body}\n}}", "test")["a"]) == is_clear


@pytest.mark.parametrize("suffix", [".bsp", ".pk3", ".zip", ".map"])
@pytest.mark.parametrize(
    ("size", "textures", "is_clear"),
    [
        (THIN, "glass glass glass glass glass glass", True),
        (THIN, "glass nodraw caulk caulk caulk caulk", True),
        (THIN, "glass glass brick brick brick brick", True),
        (THIN, "glass brick caulk caulk caulk caulk", False),
        (THIN, "brick brick glass glass glass glass", False),
        (THIN, "caulk caulk glass caulk caulk caulk", False),
        (THIN, "brick nodraw nodraw nodraw nodraw nodraw", False),
        (THIN, "caulk nodraw caulk caulk caulk caulk", False),
        (THIN, "decal caulk caulk caulk caulk caulk", False),
        (THIN, "weapclip " * 6, True),
        (((0, 0, 0), (48, 48, 300)), "weapclip " * 6, False),
        (((0, 0, 0), (64, 64, 64)), "brick brick brick brick caulk glass", False),
    ],
)
def test_a_brush_is_seen_through_if_its_broad_faces_are(tmp_path, suffix, size, textures, is_clear):
    path, compiled = tmp_path / f"a{suffix}", Bsp().box(*size, textures=textures.split()).to_bytes()
    if suffix in (".pk3", ".zip"):
        write_pk3(path, {"maps/a.bsp": compiled, "scripts/a.shader": SCRIPT})
    else:
        (tmp_path / "scripts").mkdir()
        (tmp_path / "scripts/a.shader").write_text(SCRIPT)
        text = "// Game: Quake 3\n" + world(box(*size, textures.split()))
        path.write_bytes(compiled if suffix == ".bsp" else text.encode())
    assert last_is_clear(load_level(str(path))) == is_clear


def test_a_framed_pane_at_an_angle_and_a_curved_one_are_seen_through(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/a.shader").write_text(SCRIPT)
    planes = [
        ((1, 1, 0), 8),
        ((-1, -1, 0), 0),
        ((1, -1, 0), 99),
        ((-1, 1, 0), 99),
        ((0, 0, 1), 64),
        ((0, 0, -1), 0),
    ]
    shapes = brush(planes, ["glass"] * 2 + ["brick"] * 4), patch(arch(0), "glass"), patch(arch(0), "brick")
    (path := tmp_path / "a.map").write_text("// Game: Quake 3\n" + world(*shapes))
    level = load_level(str(path))
    assert last_is_clear(level)
    assert (level.triangles["contents"] & SEE_THROUGH != 0).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("contents", "surface", "is_clear"),
    [(TRANSLUCENT, 0, True), (TRANSLUCENT, NODRAW, True), (0, NODRAW, False), (0, 0, False)],
)
def test_without_a_script_the_flags_of_a_compiled_map_decide(contents, surface, is_clear):
    level = parse_bsp(Bsp().box(*THIN, SOLID | contents, surface).to_bytes(), "test", "test.bsp")
    assert last_is_clear(level) == is_clear


def test_a_script_overrules_the_flags():
    data = Bsp().box(*THIN, SOLID | TRANSLUCENT).patch(arch(0), SOLID | TRANSLUCENT).to_bytes()
    level = parse_bsp(data, "a", "a", parse_shaders("textures/test { surfaceparm trans { map a } }", "a"))
    assert not last_is_clear(level)
    assert set(level.triangles["contents"]) == {SOLID | DETAIL}
    assert set(parse_bsp(data, "a", "a").triangles["contents"]) == {SOLID | DETAIL | SEE_THROUGH}
