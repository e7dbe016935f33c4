"""Rule lists that talk to their mates."""

import pytest
from sandbox import EAST, Sandbox, cell

import evoarena
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind

TALK = "talk to its mates; "
# Two long halls that meet only at their far ends, so that nobody in one sees or hears the other.
HALLS = "\n".join(["Y = item_armor_body", "S.Y..S" + "." * 30, *["#" * 35 + "."] * 14, "S" + "." * 35])


def team(first, second, enemy_at=5):
    """The first mate is with the enemy and the armour, and the second is far away."""
    bots = [evoarena.parse_bot(first), evoarena.parse_bot(second), None]
    starts = [(cell(0, 15), EAST), (cell(0, 0), EAST), (cell(enemy_at, 15), EAST)]
    return Sandbox(HALLS, *starts, bots=bots, teams=[0, 0, 1], mode=Mode.TEAM, settle=False)


@pytest.mark.parametrize(("first", "second"), [(TALK, TALK), (TALK, ""), ("", TALK)])
def test_a_call_for_help_is_answered_only_if_both_talk(first, second):
    box = team(f"{first}hold fire; stand still", f"{second}go to the mate who calls for help; stand still")
    box.advance(40)
    assert (box.body(1).position.x > 300) == (box.memory(1).enemy == 2) == (first == second)


def test_a_rule_with_a_condition_talks_only_while_that_holds():
    box = team(f"if its health is under 10: {TALK}hold fire; stand still", f"{TALK}stand still")
    box.advance(40)
    assert box.percept(0).reports[1].is_sent and not box.percept(1).reports[0].is_sent


@pytest.mark.parametrize("talk", [TALK, ""])
def test_a_mate_learns_when_an_item_returns(talk):
    box = team(f"{talk}hold fire; go to the nearest armour; stand still", f"{talk}stand still")
    box.advance(60)
    (taken,) = box.events(EventKind.PICKUP)
    assert box.memory(1).beliefs[0].back_at == pytest.approx(taken["time"] + 25_000 if talk else 0, abs=200)


@pytest.mark.slow
def test_a_team_that_talks_beats_its_silent_twin():
    talker = evoarena.parse_bot(f"{evoarena.load_bot('veteran').brain_text}\ntalk to its mates")
    assert (
        evoarena.compare(talker, "veteran", map="foundry", mode="team", team_size=2, matches=300).low > 0.55
    )


def test_evolution_talks_only_on_request(tmp_path):
    small = {
        "mode": "team",
        "team_size": 2,
        "population": 20,
        "generations": 1,
        "seconds": 5,
        "test_matches": 2,
    }
    for functions in (["rules"], ["rules", "radio"]):
        changes = small | {"functions": functions, "candidates": 1}
        run = evoarena.evolve(out=tmp_path / functions[-1], changes=changes, report=False)
        assert ("talk to its mates" in "".join(evoarena.open_run(run).genomes["data"])) == (
            "radio" in functions
        )
