import numpy as np
import pytest

from evoarena import InputError
from evoarena.common.settings import dotted_keys
from evoarena.evolving.changes import parse_change
from evoarena.evolving.experiment import load_experiment, presets
from evoarena.evolving.kinds import KINDS
from evoarena.evolving.template import write_experiment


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


def test_a_preset_inherits_only_if_it_says_so():
    kadlec = load_experiment("kadlec-deathmatch", {}).settings
    search = kadlec.search
    assert (search.grafting, search.memory, search.distinct, search.leave_out) == (0, 0, False, [])
    assert kadlec.champion.pruning_matches == 0
    assert (
        load_experiment("mora-cr-bot", {}).settings
        == load_experiment("mora-cr-team", {"scheme": "cr-bot"}).settings
    )


def test_the_paper_s_preset_has_the_paper_s_settings():
    mora = load_experiment("mora-cr-team", {}).settings
    search, match = mora.search, mora.match
    assert (search.population, mora.stop.generations, search.crossover, search.mutation) == (
        27,
        27,
        0.6,
        0.01,
    )
    assert (match.teams, match.team_size, match.seconds, match.trials, search.start) == (
        4,
        2,
        90,
        1,
        "random",
    )


def test_the_paper_s_fitness_gives_what_its_formula_does_by_hand():
    fitness = load_experiment("mora-cr-team", {}).plan.fitness
    counted = {
        "frags": [3, 2, 0],
        "weapon_power": [1.6, 0.5, 0],
        "deaths": [2, 0, 4],
        "weapon_pickups": [4, 1, 0],
        "item_pickups": [5, 0, 1],
        "seconds": [100, 180, 90],
    }
    by_hand = [(3 + 0.8 + 0.05 + 0.5 - 0.2) / 100, (2 + 0.5) / 180, (0.1 - 0.4) / 90]
    assert fitness({name: np.array(values) for name, values in counted.items()}) == pytest.approx(by_hand)


def test_a_file_for_native_extends_team_unless_it_says_otherwise(tmp_path):
    assert load(tmp_path, "brain = 'Native'") == load_experiment("team", {}).settings
    assert load(tmp_path, "extends = 'mora-cr-bot'", teams=3).team.scheme == "cr-bot"


@pytest.mark.parametrize("preset", presets())
def test_init_explains_every_key_and_its_optional_ones_work_when_uncommented(tmp_path, preset):
    write_experiment(tmp_path / "y.toml", preset, None)
    text, settings = (tmp_path / "y.toml").read_text(), load_experiment(preset, {}).settings
    assert all(f"{key.rpartition('.')[2]} = " in text for key in dotted_keys(type(settings)))
    assert "# None" not in text
    assert load(tmp_path, text) == settings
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
        ("objectives=[frags, -max(deaths, 1)]", "objectives", ["frags", "-max(deaths, 1)"]),
        ("sweep.mutation=[0.01,0.1]", "sweep.mutation", [0.01, 0.1]),
        ("sweep.map=[duel,2024]", "sweep.map", ["duel", "2024"]),
        (
            "sweep.objectives=[[win,lead],[frags,shots]]",
            "sweep.objectives",
            [["win", "lead"], ["frags", "shots"]],
        ),
    ],
)
def test_a_change_needs_no_quotes(assignment, key, value):
    assert parse_change(assignment, KINDS["native"]) == (key, value)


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
        ("brain = 'nativ'", "line 1: brain cannot be 'nativ'. Did you mean 'native'"),
        ("brain = 'native'\nextends = 'deathmatch'", "line 1: .*Extend 'team'"),
        ("[team]\nscheme = 'mixed'", "line 2: 'team.scheme' is a key of .*native"),
        ("brain = 'native'\nsearch.elite = 2", "line 2: 'search.elite' is a key of .*tree"),
        ("brain = 'native'\nteam.sheme = 'mixed'", "line 2: .*Did you mean 'scheme'"),
        ("brain = 'native'\n[match]\nteams = 3\nteam_size = 6", "line 2: .*Lower teams or team_size"),
        ("brain = 'native'\n[team]\nscheme = 'both'\ncoevolve = true", "set coevolve = false"),
        ("brain = 'native'\nteam.scheme = 'both'\nsearch.method = 'nsga2'", "Choose another team.scheme"),
        (
            "brain = 'native'\n[search]\nmethod = 'nsga2'\nobjectives = ['frags', 'deth']",
            "line 4: search.objectives.*Did you mean 'deaths'",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(tmp_path, text, message):
    with pytest.raises(InputError, match=f"(?s)x.toml.*{message}"):
        load(tmp_path, text)
