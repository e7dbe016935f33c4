import csv

import pytest

import evoarena
from evoarena.common.ledger import save
from evoarena.common.statistics import mean_of, ratio_of
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import Interrupted

TINY = {"map": "duel", "teams": 3, "population": 5, "generations": 3, "seconds": 10, "overtime": 5}
TINY |= {"candidates": 3, "matches": 1, "test_matches": 6}


def evolve(folder, changes, **options):
    return evoarena.evolve("mora-cr-team", out=folder, changes=TINY | changes, **options, report=False)


def interrupt_after_two(step):
    if step.generation == 2:
        raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        *({"method": method} for method in ("random", "cmaes", "nsga2")),
        *({"scheme": s, "endless": e} for s in ("cr-team", "cr-bot", "both", "mixed") for e in (False, True)),
        *({"scheme": scheme, "coevolve": True} for scheme in ("cr-team", "cr-bot", "mixed")),
        {"scheme": "both", "method": "cmaes", "teams": 2},
        {"scheme": "cr-bot", "method": "nsga2", "coevolve": True, "endless": True, "trials": 2},
        {"communication": True, "opponent": "hunter", "team_size": 3},
    ],
    ids=str,
)
def test_a_stopped_run_resumes_to_the_end_of_an_unbroken_one_with_any_workers(tmp_path, changes):
    unbroken = evolve(tmp_path / "unbroken", changes, workers=1)
    with pytest.raises(Interrupted):
        evolve(tmp_path / "broken", changes, workers=3, progress=interrupt_after_two)
    resumed = evoarena.resume(tmp_path / "broken", workers=2, report=False)
    assert (resumed.digest, resumed.champion.brain) == (unbroken.digest, unbroken.champion.brain)


def test_a_mixed_team_that_communicates_is_the_same_from_its_run_its_folder_and_its_file(tmp_path):
    run = evolve(tmp_path, {"scheme": "mixed", "team_size": 3, "communication": True, "report_delay": 0.3})
    brain = run.champion.brain
    assert (len(set(brain.members)), brain.report_delay) == (3, 0.3)
    assert evoarena.load_bot(tmp_path).brain == evoarena.load_bot(tmp_path / "champion.bot").brain == brain


def test_training_has_overtime_and_the_test_has_none(tmp_path):
    run = evolve(tmp_path, {"scheme": "cr-bot"})
    with RunStore.open(tmp_path) as store:
        seconds, tested = store.generation(1).statistics["seconds"], store.phase("test").statistics
    assert seconds.shape == (5, 1, 1)
    assert seconds.min() >= 10 and 10 < seconds.max() <= 15
    assert tested["seconds"].tolist() == [[[10, 10]] * 6]
    assert run.frag_ratio.ratio == pytest.approx(tested["frags"].sum() / tested["opponent_frags"].sum())
    assert (run.par, run.training_matches) == (1 / 3, 3 * 3)


def test_both_champions_get_a_file_and_are_tested_in_the_same_matches(tmp_path):
    run = evolve(tmp_path, {"scheme": "both"})
    assert {finalist.file.name for finalist in run.finalists} == {"cr-team.bot", "cr-bot.bot"}
    assert all(evoarena.load_bot(finalist.file).brain == finalist.bot.brain for finalist in run.finalists)
    with RunStore.open(tmp_path) as store:
        one, other = store.phase("test").statistics["opponent_frags"]
    assert one.any()
    assert one.tolist() == other.tolist()


def test_a_front_is_written_as_bots_and_a_table_and_replaces_an_earlier_one(tmp_path):
    evolve(tmp_path, {"method": "nsga2", "objectives": ["shots", "-shots"], "generations": 2})
    save(tmp_path / "front" / "04.bot", "# of a larger front")
    (tmp_path / "front" / "mine.bot").write_text("# a copy")
    run = evoarena.resume(tmp_path, generations=3, report=False)
    heading, *rows = csv.reader((tmp_path / "front.csv").read_text().splitlines())
    assert heading[:3] == ["file", "shots", "'-shots"]
    assert sorted(path.stem for path in (tmp_path / "front").glob("*.bot")) == ["01", "02", "03", "mine"]
    for row, finalist in zip(rows, run.finalists, strict=True):
        assert evoarena.load_bot(tmp_path / row[0]).brain == finalist.bot.brain
        assert (
            float(row[2]) == finalist.objectives["-shots"] == pytest.approx(-2 * finalist.statistics["shots"])
        )


def test_the_intervals_are_those_worked_by_hand():
    # Student's t for two degrees of freedom is 4.303. The residuals of the ratio are -1, 0 and 1.
    mean, ratio = mean_of([1, 2, 3]), ratio_of([19, 40, 61], [10, 20, 30])
    assert (mean.mean, mean.high) == pytest.approx((2, 2 + 4.303 / 3**0.5), abs=1e-3)
    assert (ratio.ratio, ratio.low) == pytest.approx((2, 2 - 4.303 / 3**0.5 / 20), abs=1e-3)
    assert (mean_of([1]).data["low"], ratio_of([1, 2], [0, 0])) == (None, None)
