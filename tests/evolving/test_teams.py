from dataclasses import replace

import numpy as np
import pytest

from evoarena.contests.maps import load_place
from evoarena.evolving.kinds.native.lineups import Formation
from evoarena.evolving.kinds.native.teams import EndlessJudge, Fixture, TeamJudge
from evoarena.search.workers import Threads
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain, parameters_from
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import Entrant, MatchSpec, play_match
from evoarena.sim.match.preparing import bake_map

NATIVE = Bot("native", NativeBrain())
GENOMES = [(gene,) * 40 for gene in (0.2, 0.5, 0.8)]


def bot_of(genome):
    return Bot("candidate", NativeBrain((parameters_from(genome),)))


@pytest.fixture(scope="module")
def fixture():
    baked_map = bake_map(*load_place("duel", None), Mode.TEAM)
    return Fixture(baked_map, Formation("cr-team", 3, 2), NATIVE, Skill(), 60, 0, True, bot_of)


def judged(fixture, genomes, seeds):
    with Threads(2) as threads:
        return TeamJudge(fixture, threads).judge(genomes, seeds)


def plain(fixture, bots, seed, seconds=60):
    entrants = tuple(Entrant(bot, seat // 2, Skill()) for seat, bot in enumerate(bots))
    return play_match(MatchSpec(fixture.baked_map, entrants, seed, seconds)).tallies


def test_a_team_s_statistics_are_those_of_a_plain_match_with_it_in_that_trial_s_seats(fixture):
    counted = judged(fixture, GENOMES, [5, 6])
    frags = plain(fixture, [NATIVE] * 2 + [bot_of(GENOMES[2])] * 2 + [NATIVE] * 2, 6)["frags"]
    assert counted["frags"].shape == (3, 2, 2)
    assert counted["frags"][2, 1].tolist() == frags[2:4].tolist()
    assert counted["opponent_frags"][2, 1].tolist() == [frags[[0, 1, 4, 5]].sum() / 4] * 2 != [0, 0]


def test_in_cr_bot_each_mate_is_credited_with_its_own_seat(fixture):
    formation = Formation("cr-bot", 3, 2)
    counted = judged(replace(fixture, formation=formation), GENOMES, [5])["damage_dealt"]
    first, second, third = formation.rotations([""] * 3, 5, 0)[0].genomes
    dealt = [
        plain(fixture, [bot_of(GENOMES[one]), bot_of(GENOMES[other])] + [NATIVE] * 4, 5)["damage_dealt"]
        for one, other in [(first, second), (third, first)]
    ]
    assert counted[[first, second, third], 0].tolist() == [[dealt[0][0]], [dealt[0][1]], [dealt[1][0]]]


def test_in_coevolution_there_is_no_fixed_opponent_to_count(fixture):
    counted = judged(replace(fixture, formation=Formation("cr-team", 3, 2, coevolve=True)), GENOMES, [5])
    assert counted["frags"].any()
    assert not counted["opponent_frags"].any()


def test_the_endless_match_goes_on_from_genome_to_genome_and_from_call_to_call(fixture):
    judge, twins = EndlessJudge(fixture), [GENOMES[1]] * 2
    dealt = np.concatenate([judge.judge(twins, [seed])["damage_dealt"] for seed in (5, 6)])
    unbroken = plain(fixture, [bot_of(GENOMES[1])] * 2 + [NATIVE] * 4, 5, seconds=4 * 60)
    assert dealt.sum(axis=(0, 1)).tolist() == unbroken["damage_dealt"][:2].tolist()
