import shutil

import pytest
from maps.editor_support import box, entity, world

from evoarena.common.errors import InputError
from evoarena.sim.maps import load_level
from evoarena.sim.maps.editor import dialects
from evoarena.sim.maps.level import Contents

EXAMPLE = """\
game = "Ember"
signs.classes = ["ember_"]
omitted_flags = 256
textures."goo_*" = ["slime"]
entities.ember_start = { becomes = "info_player_deathmatch", offset = [0, 0, 24] }
items.ember_medkit = { becomes = "item_health", offset = [0, 0, 16], by_flag.1 = { count = "50" } }
"""

YARD = (
    world(box((-256, -256, -16), (256, 256, 0)), box((192, 192, 0), (256, 256, 8), "GOO_green"))
    + entity("ember_start", origin="-128 0 0")
    + entity("ember_start", origin="128 0 0")
    + entity("ember_medkit", origin="0 64 0", spawnflags=1)
    + entity("ember_medkit", origin="0 -64 0", spawnflags=256)
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a map with one more file in a copy of the folder of dialects."""
    folder = shutil.copytree(dialects._FOLDER, tmp_path / "dialects")
    monkeypatch.setattr(dialects, "_FOLDER", folder)

    def read(text, dialect=EXAMPLE):
        (folder / "ember.toml").write_text(dialect)
        (tmp_path / "yard.map").write_text(text)
        return load_level("yard.map", tmp_path)

    return read


def test_one_new_file_gives_a_game_its_classes_flags_and_textures(read):
    level = read(YARD)
    assert [one.keys for one in level.entities[1:]] == [
        {"classname": "info_player_deathmatch", "origin": "-128 0 24"},
        {"classname": "info_player_deathmatch", "origin": "128 0 24"},
        {"classname": "item_health", "origin": "0 64 16", "count": "50"},
    ]
    assert level.brushes["contents"].tolist() == [Contents.SOLID, Contents.SLIME]


def test_the_game_that_a_file_names_beats_any_sign(read):
    pool = world(box(texture="goo_green"))
    assert read("// Game: Ember\n" + pool).brushes["contents"].tolist() == [Contents.SLIME]
    assert read(pool).brushes["contents"].tolist() == [Contents.SOLID]
    assert read("// Game: Quake 3\n" + YARD).entities[1].classname == "ember_start"


def test_a_new_dialect_s_signs_beat_those_of_the_quakes(read):
    assert read(YARD + entity("weapon_plasmagun")).entities[1].classname == "info_player_deathmatch"


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("omitted_flags", "omited_flags", "line 3: unknown key .* 'omitted_flags'"),
        ('"slime"', '"slim"', "Did you mean 'slime'"),
        ("becomes", "becoms", "Did you mean 'becomes'"),
    ],
)
def test_a_slip_in_a_dialect_is_refused_with_its_remedy(read, right, wrong, words):
    with pytest.raises(InputError, match=f"ember.toml.*{words}"):
        read(YARD, EXAMPLE.replace(right, wrong))


def test_a_dialect_without_a_solo_spawn_leaves_nothing_out_unremarked(read):
    level = read(YARD + entity("info_player_deathmatch") + entity("info_player_start") + entity(""))
    assert level.entities[-1].classname == "info_player_start"
    assert [remark.kind for remark in level.remarks] == ["bad-entity"]
