import pytest
from maps.editor_support import box, line_of, patch, world
from maps.map_support import DETAIL, PLAYER_CLIP, SEE_THROUGH, SLICK, SOLID, WATER, arch, write_pk3

from evoarena import InputError
from evoarena.sim.maps import load_level, shader_search
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.maps.shaders import parse_shaders

LAVA, SLIME, NO_IMPACT, NO_FALL_DAMAGE = 0x8, 0x10, 0x10, 0x1


@pytest.fixture
def game(tmp_path, monkeypatch):
    write_pk3(tmp_path / "game/baseoa/pak0.pk3", {"readme.txt": ""})
    monkeypatch.setenv("EVOARENA_OPENARENA", str(tmp_path / "game"))
    return tmp_path / "game/baseoa"


def contents_of(level):
    return int(level.brushes["contents"].sum())


def shader(parameter, name="a/pool"):
    return f"textures/{name}\n{{\n\tsurfaceparm {parameter}\n\t{{ map a.tga }}\n}}\n"


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)
    return str(path)


@pytest.mark.parametrize(
    ("texture", "contents", "surface"),
    [
        ("common/caulk", SOLID, 0),
        ("common/weapclip", SOLID | DETAIL, 0),
        ("textures/Common/CLIP", PLAYER_CLIP, 0),
        ("common/cushion", SOLID, NO_FALL_DAMAGE),
        *((f"common/{name}", 0, 0) for name in ("botclip", "hint", "skip", "nodraw", "origin", "areaportal")),
        ("skies/night", SOLID, NO_IMPACT),
        ("*04water1", WATER, 0),
        ("*teleport", WATER, 0),
        ("*LAVA1", LAVA, 0),
        ("*slime0", SLIME, 0),
        ("clip", PLAYER_CLIP, 0),
        ("e1u1/clip", PLAYER_CLIP, 0),
        ("skip", SOLID, 0),
        ("sky4", SOLID, NO_IMPACT),
        ("{fence", SOLID | SEE_THROUGH, 0),
        ('"my pack/eclipse"', SOLID, 0),
        ("hell/lava_rock", SOLID, 0),
    ],
)
def test_a_conventional_name_needs_no_guess(texture, contents, surface):
    level = parse_map(world(box(texture=texture)), "test")
    assert (contents_of(level), level.sides["surface"].max(initial=0), level.remarks) == (
        contents,
        surface,
        (),
    )


@pytest.mark.parametrize(
    ("texture", "contents"),
    [
        ("a/clearwater2", WATER),
        ("a/lavahell", LAVA),
        ("green_slime", SLIME),
        ("sfx/hellfog", 0),
        ("tools/toolsclip", PLAYER_CLIP),
        ("tools/botclip", 0),
    ],
)
def test_a_guess_is_listed_once_with_its_place(texture, contents):
    pool = box((0, 0, 0), (20, 40, 60), texture)
    text = world(box(), pool, box(texture=texture))
    level = parse_map(text, "test")
    (remark,) = level.remarks
    assert contents_of(level) == SOLID + 2 * contents
    assert (remark.kind, remark.position, remark.line) == (
        "guessed-texture",
        (10, 20, 30),
        line_of(text, pool),
    )
    assert texture in remark.message


def test_a_guess_for_a_patch_is_listed():
    level = parse_map(world(patch(arch(8), "a/waterfall")), "test")
    assert (len(level.triangles), [one.kind for one in level.remarks]) == (0, ["guessed-texture"])


@pytest.mark.parametrize(
    ("first", "others", "contents"),
    [
        ("common/nodraw", "a/banner", SOLID),
        ("a/banner", "common/nodraw", SOLID),
        ("a/stain", "a/water", SOLID),
        ("common/nodraw", "*water", WATER),
        ("skip", "*lava", LAVA),
        ("skip", "hint", 0),
    ],
)
def test_the_first_face_decides_but_a_pool_may_show_only_its_top(first, others, contents):
    level = parse_map(world(box(texture=[first] + [others] * 5)), "test")
    assert (contents_of(level), level.remarks) == (contents, ())


@pytest.mark.parametrize("alignment", ["0 0 0 1 1", "[ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1"])
@pytest.mark.parametrize(
    ("flags", "contents", "surface"),
    [
        ("32 8 0", WATER, 0),
        ("196608 128 0", PLAYER_CLIP, 0),
        ("131072 0 0", 0, 0),
        ("64 0 0", 0, 0),
        ("0 256 0", 0, 0),
        ("2 16 0", SOLID | SEE_THROUGH, 0),
        ("1 2 0", SOLID, SLICK),
        ("0 5 100", SOLID, NO_IMPACT),
    ],
)
def test_flags_count_in_quake_2_only(alignment, flags, contents, surface):
    text = world(box(texture="a/b", style=f"{alignment} {flags}"))
    level = parse_map("// Game: Quake 2\n" + text, "test")
    assert (contents_of(level), level.sides["surface"].max(initial=0)) == (contents, surface)
    assert contents_of(parse_map(text, "test")) == SOLID


@pytest.mark.parametrize("game", ["Quake 2", "Quake 3"])
@pytest.mark.parametrize("alignment", ["0 0 0 1 1", "[ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1"])
@pytest.mark.parametrize(("flags", "contents"), [("134217728 0 0", SOLID | DETAIL), ("0 134217728 0", SOLID)])
def test_the_first_flag_of_a_face_marks_a_brush_as_detail(game, alignment, flags, contents):
    text = f"// Game: {game}\n" + world(box(texture="a/b", style=f"{alignment} {flags}"))
    assert contents_of(parse_map(text, "test")) == contents


def test_a_script_gives_each_shader_its_own_parameters():
    text = """// textures/a/gone { surfaceparm lava }
        Textures\\A\\Pool.tga{ SurfaceParm Water /* surfaceparm lava } */
            { map a/*b.tga } surfaceparm "trans" }
        textures/a/pool { surfaceparm slime }
        textures/a/plain { }"""
    assert parse_shaders(text, "test") == {"a/pool": {"water", "trans"}, "a/plain": set()}


@pytest.mark.parametrize(("text", "line"), [("a { }\n/*\n*/ b {\n{ }", 3), ("a { }\n}", 2)])
def test_an_unmatched_brace_of_a_script_is_named(text, line):
    with pytest.raises(InputError, match=f"test, line {line}: "):
        parse_shaders(text, "test")


def test_nearer_and_later_scripts_win(tmp_path, game):
    path = write(tmp_path / "mod/maps/work/a.map", world(box(texture="a/pool")))
    assert contents_of(load_level(path)) == SOLID
    write_pk3(game / "pak1.pk3", {"scripts/a.shader": shader("water")})
    assert contents_of(load_level(path)) == WATER
    write_pk3(game / "pak2.pk3", {"scripts/a.shader": shader("lava", "a/other")})
    assert contents_of(load_level(path)) == SOLID
    write_pk3(tmp_path / "mod/Pack.PK3", {"Scripts/z.Shader": shader("lava")})
    assert contents_of(load_level(path)) == LAVA
    write(tmp_path / "mod/Scripts/y.SHADER", shader("slime"), "utf-16")
    assert contents_of(load_level(path)) == SLIME
    write(tmp_path / "mod/maps/work/scripts/x.shader", shader("playerclip"))
    assert contents_of(load_level(path)) == PLAYER_CLIP


def test_a_shader_overrules_a_name(tmp_path, game):
    write(tmp_path / "scripts/a.shader", shader("slick", "a/water") + shader("nonsolid", "common/clip"))
    level = load_level(write(tmp_path / "a.map", world(box(texture="a/water"), box(texture="common/clip"))))
    assert (contents_of(level), set(level.sides["surface"]), level.remarks) == (SOLID, {SLICK}, ())


def test_broken_scripts_and_archives_are_named_and_passed_over(tmp_path, game):
    write(tmp_path / "scripts/open.shader", "a {")
    write(tmp_path / "scripts/._open.shader", "\0")
    write(tmp_path / "torn.pk3", "PK")
    write_pk3(tmp_path / "a.pk3", {"scripts/a.shader": " " * (5 << 20), "scripts/b.shader": shader("water")})
    level = load_level(write(tmp_path / "a.map", world(box(texture="a/pool"))))
    assert contents_of(level) == WATER
    for remark, words in zip(
        level.remarks, ["open.shader, line 1", "torn.pk3", "limit of 4,194,304"], strict=True
    ):
        assert words in remark.message


def test_scripts_past_the_limit_are_not_read(tmp_path, game, monkeypatch):
    monkeypatch.setattr(shader_search, "MAX_BYTES_OF_ALL_SCRIPTS", 100)
    write_pk3(tmp_path / "a.pk3", {"scripts/a.shader": " " * 99, "scripts/b.shader": shader("water")})
    level = load_level(write(tmp_path / "a.map", world(box(texture="a/pool"))))
    assert contents_of(level) == SOLID
    assert "b.shader: is past the limit" in level.remarks[0].message


def test_a_flame_on_one_face_of_a_nodraw_brush_stops_nothing():
    assert contents_of(parse_map(world(box(texture=["common/nodraw"] * 5 + ["sfx/flame"])), "test")) == 0
