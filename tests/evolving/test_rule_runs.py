"""Runs that evolve rule lists."""

from pathlib import Path

import pytest

import evoarena
from evoarena import InputError
from evoarena.search.store.jobs import Interrupted
from evoarena.trees.rule_lists import is_rule_list

TINY = {"population": 8, "generations": 3, "seconds": 15, "candidates": 2, "matches": 1, "test_matches": 8}
TINY |= {"pruning_matches": 2}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def genomes_of(preset="deathmatch", **changes):
    run = evoarena.evolve(preset, changes=TINY | {"population": 60, "generations": 1} | changes, report=False)
    return " ".join(evoarena.open_run(run.folder).genomes["data"])


def stop_at_two(step):
    if step.generation == 2:
        raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("deathmatch", {}),
        ("deathmatch", {"method": "random"}),
        ("deathmatch", {"coevolve": True, "sample": 2, "hall_of_fame": 1, "start_from": ["veteran"]}),
        ("ctf", {"team_size": 3, "functions": ["rules", "places"], "yardstick_matches": 1}),
    ],
    ids=str,
)
def test_a_stopped_run_resumes_to_the_end_of_an_unbroken_one(preset, changes):
    unbroken = evoarena.evolve(preset, changes=TINY | changes, workers=1, report=False)
    with pytest.raises(Interrupted):
        evoarena.evolve(preset, out="cut", changes=TINY | changes, progress=stop_at_two, report=False)
    resumed = evoarena.resume("cut", workers=3, report=False)
    assert (resumed.digest, resumed.champion.brain) == (unbroken.digest, unbroken.champion.brain)
    assert evoarena.load_bot("cut").brain == unbroken.champion.brain


def test_only_the_phrases_that_are_of_use_on_the_map_are_tried():
    Path("hall.sketch").write_text("S..X..h..S")
    text = genomes_of(map="hall.sketch", method="random")
    assert "the railgun" in text and "take cover" in text
    assert not any(word in text for word in ("shotgun", "gauntlet", "flag", "mate", "magazine", "PLACE_"))


@pytest.mark.slow
def test_leave_out_takes_the_words_of_a_phrase():
    text = genomes_of(leave_out=["cover", "ownFirepower", "value"], method="random")
    assert "fetch" in text and not any(word in text for word in ("cover", "its firepower", "value"))
    with pytest.raises(InputError, match="Did you mean 'take cover'"):
        genomes_of(leave_out=["take covr"])


@pytest.mark.slow
def test_an_expression_to_start_from_brings_its_language_unless_the_functions_are_given():
    run = evoarena.evolve(changes=TINY | {"start_from": ["flag-runner"], "max_depth": 10}, report=False)
    assert not is_rule_list(run.champion.brain)
    assert not is_rule_list(evoarena.resume(run.folder, generations=4, report=False).champion.brain)
    with pytest.raises(InputError, match="mixes rule lists and expressions"):
        evoarena.evolve(changes={"start_from": ["flag-runner", "veteran"]})
    for bot, functions in (("flag-runner", "rules"), ("veteran", "basic")):
        with pytest.raises(InputError, match=f"start_from names {bot}.*Set functions"):
            evoarena.evolve(changes=TINY | {"start_from": [bot], "functions": [functions]})


@pytest.mark.slow
def test_the_report_says_how_often_each_rule_acts_and_what_it_is_worth():
    from evoarena.evolving.inputs import inputs_in
    from evoarena.pages.document import Section
    from evoarena.search.store import RunStore

    run = evoarena.evolve(changes=TINY | {"seconds": 60, "test_matches": 60}, report=False)
    bot = evoarena.parse_bot("if its lead is over 99: retreat; fetch the best item")
    with RunStore.open(run.folder) as store:
        inputs = inputs_in(store)
    sections = inputs.settings.sections(inputs.assets, bot, run, Section("The search"))
    unused, fetching = next(one for one in sections if one.title == "What each rule does").table.rows
    assert (unused[1], unused[3]) == ("0%", "0.0 (0.0 to 0.0)")
    assert fetching[1] == "100%" and float(fetching[2]) < float(unused[2]) - 0.2
    assert float(fetching[3].split("(")[1].split()[0]) > 0
