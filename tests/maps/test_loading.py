import contextlib
import random
import struct
import sys
import zipfile
from pathlib import Path

import pytest
from maps.map_support import Bsp, named, write_pk3

from evoarena.common.errors import InputError
from evoarena.sim.maps import find_openarena, installed, installed_maps, load_level

ONE_BRUSH = Bsp().to_bytes()
TWO_BRUSHES = Bsp().box((0, 0, 0), (8, 8, 8)).to_bytes()

needs_game = pytest.mark.skipif(find_openarena() is None, reason="OpenArena is not installed")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A machine with an empty home folder and no game."""
    for variable in ("HOME", "USERPROFILE", "APPDATA", "ProgramFiles"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv("EVOARENA_OPENARENA", raising=False)
    for system, parents in installed._PARENTS.items():
        monkeypatch.setitem(installed._PARENTS, system, [p for p in parents if p.startswith(("~", "$"))])
    return tmp_path


@pytest.fixture
def baseoa(home, monkeypatch):
    monkeypatch.setenv("EVOARENA_OPENARENA", str(home / "game"))
    return write_pk3(home / "game/baseoa/pak0.pk3", {"maps/Yard.bsp": ONE_BRUSH}).parent


def test_names_are_found_in_any_letter_case(tmp_path, baseoa):
    (tmp_path / "Room.TXT").write_text("S.")
    names = [load_level(name, tmp_path).name for name in ("DUEL", "room.txt", "OpenArena:YARD")]
    assert names == ["duel", "room", "yard"]


def test_a_relative_path_starts_from_the_base_and_an_absolute_one_does_not(tmp_path):
    (tmp_path / "a.bsp").write_bytes(ONE_BRUSH)
    assert load_level("a.bsp", tmp_path).name == "a"
    assert load_level(str(tmp_path / "a.bsp"), Path("elsewhere")).name == "a"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sketch_saved_by_notepad_is_read(tmp_path, encoding):
    (tmp_path / "a.sketch").write_bytes("cell = 100\r\nS.\r\n".encode(encoding))
    assert load_level("a.sketch", tmp_path).entities[1].origin == (50, 50, 24)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("dual", "Did you mean 'duel'"),
        ("yard", "Did you mean 'openarena:yard'"),
        ("openarena:yrd", "Did you mean 'yard'"),
        ("cellar", "Did you mean 'cellar.sketch'"),
        ("celar.sketch", "no such file. Did you mean 'cellar.sketch'"),
        ("nowhere/a.pk3:b", "no such file"),
        ("source.map", "line 1: expected"),
        ("zzzzzz", "Give a bundled map"),
        ("z" * 5000, "Give a bundled map"),
        ("", "duel"),
        ("a\0.bsp", "not a map's name"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_wrong_name_gets_a_remedy(tmp_path, baseoa, name, words):
    (tmp_path / "cellar.sketch").write_text("S.")
    (tmp_path / "source.map").write_text("{]")
    with pytest.raises(InputError, match=words):
        load_level(name, tmp_path)


def test_an_archive_with_one_map_needs_no_name(tmp_path):
    write_pk3(tmp_path / "a.pk3", {"maps/only.bsp": ONE_BRUSH, "__MACOSX/maps/._only.bsp": b"", "a.txt": b""})
    assert load_level("a.pk3", tmp_path).name == "only"


def test_an_archive_with_several_maps_needs_a_name(tmp_path):
    path = write_pk3(tmp_path / "a.pk3", {"maps/one.bsp": ONE_BRUSH, "MAPS/Two.BSP": TWO_BRUSHES})
    assert len(load_level(f"{path}:two").brushes) == 2
    with pytest.raises(InputError, match=r"holds 2 maps.*one, two"):
        load_level(str(path))
    with pytest.raises(InputError, match="Did you mean 'two'"):
        load_level(f"{path}:twoo")


@pytest.mark.skipif(sys.platform == "win32", reason="there, every absolute path has one")
def test_the_colon_of_a_drive_letter_is_part_of_the_path(tmp_path):
    write_pk3(tmp_path / "C:/a.pk3", {"maps/one.bsp": ONE_BRUSH})
    assert [load_level(name, tmp_path).name for name in ("C:/a.pk3", "C:/a.pk3:one")] == ["one", "one"]


@pytest.mark.parametrize(
    ("members", "method", "words"),
    [
        ({"readme.txt": b""}, zipfile.ZIP_DEFLATED, "a.pk3: holds no map"),
        ({"maps/b.bsp": ONE_BRUSH[:200]}, zipfile.ZIP_STORED, "a.pk3:b: is truncated"),
        ({"maps/b.bsp": ONE_BRUSH}, zipfile.ZIP_BZIP2, "with Deflate"),
    ],
)
def test_an_archive_without_a_usable_map_is_refused(tmp_path, members, method, words):
    with pytest.raises(InputError, match=words):
        load_level(str(write_pk3(tmp_path / "a.pk3", members, method)))


def test_a_map_that_would_unpack_beyond_the_limit_is_refused(tmp_path):
    path = write_pk3(tmp_path / "a.pk3", {"maps/b.bsp": ONE_BRUSH})
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 2**31)
    path.write_bytes(data)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        load_level(str(path))


def test_a_mutated_archive_loads_or_is_refused_as_bad_input(tmp_path):
    path = write_pk3(tmp_path / "a.pk3", {"maps/b.bsp": ONE_BRUSH})
    data = path.read_bytes()
    rng = random.Random(3)
    for _ in range(600):
        changed = bytearray(data)
        changed[rng.randrange(len(data))] = rng.choice([0, 0xFF, rng.randrange(256)])
        path.write_bytes(changed[: rng.choice([None, None, None, rng.randrange(len(data))])])
        with contextlib.suppress(InputError):
            assert len(load_level(str(path)).brushes) == 1


def test_without_the_game_the_error_says_how_to_get_it(home):
    assert (find_openarena(), installed_maps()) == (None, [])
    with pytest.raises(InputError, match=r"apt install openarena-server.*EVOARENA_OPENARENA"):
        load_level("openarena:oa_dm1")


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", "Downloads/openarena-0.8.8/baseoa"),
        ("linux", ".local/share/flatpak/app/ws.openarena.OpenArena/current/active/files/openarena/baseoa"),
        ("win32", "OpenArena/openarena-0.8.8/baseoa"),
        ("darwin", "Applications/OpenArena.app/Contents/MacOS/baseoa"),
    ],
)
def test_the_game_is_found_where_each_system_keeps_it(home, monkeypatch, system, folder):
    monkeypatch.setattr(installed, "_system", lambda: system)
    write_pk3(home / folder / "pak0.pk3", {})
    assert find_openarena() == home / folder


def test_a_folder_with_only_an_add_on_is_not_taken_for_the_game(home):
    write_pk3(home / "openarena/baseoa/z_addon.pk3", {})
    write_pk3(home / "openarena-server/baseoa/pak0.pk3", {})
    assert find_openarena() == home / "openarena-server/baseoa"


def test_the_variable_may_name_the_game_or_its_baseoa(baseoa, monkeypatch):
    assert find_openarena() == baseoa
    monkeypatch.setenv("EVOARENA_OPENARENA", f'"{baseoa}"')
    assert find_openarena() == baseoa


def test_a_wrong_variable_is_reported_and_not_passed_over(home, monkeypatch):
    write_pk3(home / "openarena/baseoa/pak0.pk3", {"maps/yard.bsp": ONE_BRUSH})
    monkeypatch.setenv("EVOARENA_OPENARENA", str(home / "typo"))
    with pytest.raises(InputError, match=r"EVOARENA_OPENARENA is .*typo"):
        load_level("openarena:yard")


def test_a_later_archive_wins(baseoa):
    write_pk3(baseoa / "Z.pk3", {"maps/yard.bsp": TWO_BRUSHES})
    assert len(load_level("openarena:yard").brushes) == 2


def test_the_players_own_maps_count_and_win(home, baseoa, monkeypatch):
    monkeypatch.setattr(installed, "_system", lambda: "linux")
    own = write_pk3(home / ".openarena/baseoa/a.pk3", {"maps/yard.bsp": TWO_BRUSHES}).parent
    (own / "maps").mkdir()
    (own / "maps/draft.bsp").write_bytes(ONE_BRUSH)
    assert installed_maps() == ["draft", "yard"]
    assert [len(load_level(f"openarena:{name}").brushes) for name in ("draft", "yard")] == [1, 2]


def test_a_broken_archive_does_not_hide_the_others(baseoa):
    (baseoa / "broken.pk3").write_bytes(b"PK")
    assert installed_maps() == ["yard"]
    with pytest.raises(InputError, match=r"broken\.pk3 is damaged"):
        load_level("openarena:other")


@pytest.mark.slow
@needs_game
def test_every_map_that_the_game_ships_loads():
    names = installed_maps()
    assert {"oa_dm1", "oa_dm3", "aggressor"} <= set(names)
    for name in names:
        level = load_level(f"openarena:{name}")
        assert len(level.brushes) > 0
        assert named(level, "worldspawn") == [level.entities[0]]
