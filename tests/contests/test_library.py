"""The library as a researcher meets it."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import evoarena

SMALL = {
    "population": 6,
    "seconds": 20,
    "trials": 2,
    "candidates": 2,
    "test_matches": 10,
    "champion.matches": 2,
}


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    steps = []
    changes = SMALL | {"map": evoarena.load_map("duel"), "fitness": "frags - deaths", "pruning_matches": 0}
    run = evoarena.evolve(
        out=tmp_path_factory.mktemp("a <b>"),
        changes=changes,
        report=False,
        progress=lambda step: steps.append(step) or step.generation == 2,
    )
    return run, steps


def test_every_public_name_is_there_and_explained():
    assert [name for name in dir(evoarena) if not getattr(evoarena, name).__doc__] == []


def test_a_callback_sees_bots_and_can_end_the_search(stopped):
    run, steps = stopped
    assert (run.generations, steps[-1].phase, steps[-1].best.text) == (2, "test", run.champion.text)
    assert evoarena.resume(run.folder, report=False).digest == run.digest


def test_the_matches_add_up_to_the_fitness_and_the_tests_to_the_score(stopped):
    tables = evoarena.open_run(stopped[0])
    matches, genomes = pd.DataFrame(tables.matches), pd.DataFrame(tables.genomes)
    assert len(matches) == 2 * 6 * 2 and matches.deaths.sum() > 0
    means = matches.eval("frags - deaths").groupby([matches.generation, matches.genome]).mean()
    assert means.tolist() == genomes.fitness.tolist()
    assert (
        pd.DataFrame(tables.generations).best_fitness.tolist() == means.groupby("generation").max().tolist()
    )
    assert tables.tests["win"].mean() == stopped[0].strength.score
    row = genomes.iloc[-1]
    assert tables.bot(row.generation, row.genome).text == evoarena.parse_bot(row.data).text


def test_the_members_of_a_team_have_a_row_each(tmp_path):
    run = evoarena.evolve("team", out=tmp_path, changes=SMALL | {"generations": 1}, report=False)
    matches = pd.DataFrame(evoarena.open_run(run).matches)
    assert matches.groupby("member").size().to_dict() == {0: 12, 1: 12}


@pytest.mark.slow
def test_a_team_has_no_size(tmp_path):
    steps = []
    run = evoarena.evolve("team", out=tmp_path, changes=SMALL | {"generations": 1}, progress=steps.append)
    history = pd.read_csv(tmp_path / "report-files/history.csv")
    assert history[["best_size", "mean_size"]].isna().all(axis=None)
    assert pd.DataFrame(evoarena.open_run(run).genomes)["size"].isna().all()
    assert {step.best_size for step in steps} == {None}


def test_a_run_records_what_began_it_and_what_took_it_further(tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "formats/version-1/deathmatch", tmp_path / "old")
    before = evoarena.open_run(old)
    after = evoarena.resume(old, generations=before.result.generations + 1, report=False).versions
    assert after.pop("resumed_with").startswith("0.") and after == before.versions


@pytest.mark.slow
def test_trees_maps_and_runs_draw_themselves(stopped):
    picture = ElementTree.fromstring(evoarena.parse_bot("stay(1 - health())")._repr_svg_())
    assert sorted(one.text for one in picture.iterfind("{*}text")) == ["1 -", "health()", "stay"]
    assert evoarena.load_bot("native")._repr_svg_() is None
    assert evoarena.load_map("duel")._repr_png_().startswith(b"\x89PNG")
    page = stopped[0]._repr_html_()
    assert page.count("<img") >= 4 and "a &lt;b&gt;" in page


def test_a_loaded_map_plays_when_its_file_is_gone(tmp_path):
    file = Path(shutil.copy(Path(evoarena.__file__).parent / "sim/maps/bundled/duel.sketch", tmp_path))
    loaded = evoarena.load_map(file)
    file.unlink()
    assert evoarena.play(["hunter"] * 2, map=loaded).digest == evoarena.play(["hunter"] * 2).digest


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("play", ["hunter"], {}, "not in a list"),
        ("rank", ["hunter"], {}, "not in a list"),
        ("verify", ["hunter"], {}, "not in a list"),
        ("compare", ["hunter", "native"], {"matches": 1e3}, "Give a whole number"),
        ("play", [["hunter"]], {"seconds": "90"}, "Give a number"),
        ("playtest", ["duel"], {"players": 2.0}, "Give a whole number"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_bad_input(function, arguments, options, message):
    with pytest.raises(evoarena.InputError, match=message):
        getattr(evoarena, function)(*arguments, **options)
