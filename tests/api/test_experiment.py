import pytest

from evoarena import InputError
from evoarena.api.experiment import Experiment, load_experiment, parse_change, write_experiment
from evoarena.common.settings import dotted_keys


def load(tmp_path, text, **changes):
    (tmp_path / "x.toml").write_text(text)
    return load_experiment(str(tmp_path / "x.toml"), changes).settings


def test_the_thesis_s_preset_has_the_settings_of_its_table():
    kadlec = load_experiment("kadlec-deathmatch", {}).settings
    search = kadlec.search
    assert (
        search.population * kadlec.stop.generations * kadlec.match.trials * kadlec.match.seconds == 1_080_000
    )
    assert (search.first_depth, search.elite, search.crossover, search.mutation) == (5, 16, 0.2, 0.2)
    assert (search.selection, kadlec.rules, kadlec.match.strafe, kadlec.skill.aim) == (
        "proportional",
        "ut2004",
        False,
        0.5,
    )


def test_a_file_needs_only_what_differs_from_its_preset(tmp_path):
    settings = load(tmp_path, "extends = 'kadlec-deathmatch'\n[Search]\nSelection = 'Rank'", seed=5)
    assert (settings.search.selection, settings.search.elite, settings.seed) == ("rank", 16, 5)


@pytest.mark.parametrize(("population", "elite"), [(75, 8), ("75", 8), (2, 1), (300, 32)])
def test_an_inherited_elite_keeps_its_share_of_the_population(population, elite):
    assert load_experiment("kadlec-deathmatch", {"population": population}).settings.search.elite == elite


def test_init_explains_every_key_and_its_optional_ones_work_when_uncommented(tmp_path):
    write_experiment(tmp_path / "y.toml", "deathmatch", None)
    text = (tmp_path / "y.toml").read_text()
    assert all(f"{key.rpartition('.')[2]} = " in text for key in dotted_keys(Experiment))
    assert "# None" not in text
    assert load(tmp_path, text) == load_experiment("deathmatch", {}).settings
    assert load(tmp_path, text.replace("# stagnation =", "stagnation =")).stop.stagnation == 20


@pytest.mark.parametrize(
    ("assignment", "key", "value"),
    [
        ("seed=3", "seed", 3),
        ("strafe = false", "strafe", False),
        ("map=C:\\maps\\a=b.bsp", "map", "C:\\maps\\a=b.bsp"),
        ("map=2024", "map", "2024"),
        ("fitness=1", "fitness", "1"),
        ("fitness='frags - deaths'", "fitness", "frags - deaths"),
    ],
)
def test_a_change_needs_no_quotes(assignment, key, value):
    assert parse_change(assignment) == (key, value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[search]\npopulaton = 5", "line 3: unknown key 'search.populaton'. Did you mean 'population'"),
        ("generations = 5", "line 1: unknown key 'generations'. Did you mean 'stop.generations'"),
        ("[search]\nselection = 'roulete'", "line 2: .*Did you mean 'roulette'"),
        ("[search]\nmutation = 0,2", "line 2.*decimal point"),
        ("[search]\npopulation = 0", "line 2: search.population is 0"),
        ("[search]\npopulation = true", "line 2: search.population"),
        ("[skill]\naim = nan", "line 2: skill.aim"),
        ("seed = 1\nfitness = 'frags - deths'", "line 2: fitness.*Did you mean 'deaths'"),
        ("fitness = '__import__(\"os\")'", "line 1: fitness"),
        ("[search]\npopulation = 100000\n[match]\ntrials = 100", "Lower one of them"),
        ('map = "maps\\town.bsp"', "single quotes"),
        ("search = 3", "line 1: search is 3, but should be a table"),
        ("extends = 'kadlec'", "line 1: extends must name a preset"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(tmp_path, text, message):
    with pytest.raises(InputError, match=f"(?s)x.toml.*{message}"):
        load(tmp_path, text)
