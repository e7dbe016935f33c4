"""Every kind of file that users write, as editors save it and as people type it."""

import re

import pytest
from maps.editor_support import box, entity, world

from evoarena import InputError, load_bot
from evoarena.common.text import read_text
from evoarena.contests.maps import load_place
from evoarena.evolving.experiment import load_experiment
from evoarena.playtesting.expectations import read_expectations
from evoarena.playtesting.setup import Options
from evoarena.sim.maps import load_level
from evoarena.sim.rules import load_rules


def expectations(path):
    ground = Options.checked("deathmatch", 2, 0.5, 1, 1, None).playtest_map(*load_place("duel", None))
    return [
        (one.name, one.least, one.most) for one in read_expectations(read_text(path), str(path), ground, [])
    ]


def bot(path):
    loaded = load_bot(path)
    return loaded.brain, loaded.skill


# A clean text with a quoted word and a fraction, and what is read from it.
FILES = {
    "trial.toml": (
        'map = "duel"\n[search]\nmutation = 0.25\n',
        lambda path: load_experiment(str(path), {}).settings,
    ),
    "rules.toml": (
        'extends = "openarena"\n[weapons.railgun]\nrefire = 1.25\n',
        lambda path: load_rules(str(path)).model_dump(),
    ),
    "ada.bot": ('tree = "attackPlayer(nearestEnemy(), 1)"\n[skill]\naim = 0.25\n', bot),
    "hall.sketch": (
        'rules = "openarena"\ncell = 100.5\n#####\n#S.S#\n#####\n',
        lambda path: load_level(str(path)).digest,
    ),
    "yard.map": (
        world(box((-64, -64, -16.5), (64, 64, 0))) + entity("info_player_deathmatch", origin="0 0 24"),
        lambda path: load_level(str(path)).digest,
    ),
    "wishes.toml": ('version = 1\n"kills.each" = "under 35.5%"\n', expectations),
}
SAVED = {
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".replace("\n[", "\n\n[").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "capital keys": lambda text: re.sub(r'(?m)^["\[]?[a-z.]+', lambda key: key[0].upper(), text).encode(),
}
TYPED = {
    "quotes": lambda text: re.sub(r'"([^"]*)"', "\u201c\\1\u201d", text),
    "point": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
}


@pytest.fixture(params=FILES)
def sample(request, tmp_path):
    """The clean text, and a reader of bytes in a folder with an awkward name."""
    (folder := tmp_path / "Mes cartes à 日本").mkdir()
    text, reader = FILES[request.param]

    def read(data):
        (folder / request.param).write_bytes(data)
        return reader(folder / request.param)

    return text, read


@pytest.mark.slow
@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(sample, way):
    text, read = sample
    assert read(SAVED[way](text)) == read(text.encode())


@pytest.mark.slow
@pytest.mark.parametrize("cause", TYPED)
def test_curly_quotes_and_decimal_commas_are_understood_or_named(sample, cause):
    text, read = sample
    clean = read(text.encode())
    try:
        assert read(TYPED[cause](text).encode()) == clean
    except InputError as error:
        assert cause in str(error).rpartition("日本")[2]


@pytest.mark.parametrize("part", ["a.", '"a" . ', "'a'."])
def test_a_key_of_endless_parts_is_refused_before_it_is_parsed(tmp_path, part):
    (tmp_path / "deep.toml").write_text(part * 65 + "a = 1")
    with pytest.raises(InputError, match="nested over 64 deep"):
        load_experiment(str(tmp_path / "deep.toml"), {})
