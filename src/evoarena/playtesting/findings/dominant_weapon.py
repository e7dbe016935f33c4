"""A player who uses one weapon beats any who does without it."""

from dataclasses import replace

from evoarena.playtesting.exploits import CounterStyle, ExploitKind, Lead, Suspect, evolve_counter
from evoarena.playtesting.lineup import NATIVE, PlaytestBot
from evoarena.playtesting.match_counts import fighting_share
from evoarena.playtesting.playtest_map import PlaytestMap, point_of, words
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.playtesting.styles import PlayStyle, Repertoire, Strategy, StyleGene
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_EACH_COUNTER = 0.42  # of the work, for each of two counters; the rest is for the reply between them
_COPIED = 3  # of the best counters, whose manners the suspect may take over


class DominantWeapon(ExploitKind):
    name = "dominant-weapon"
    extent = 32.0
    strategy = Strategy.ONE_WEAPON
    limit = 0.8  # higher than for other exploits, as the counter is handicapped
    most_candidates = None

    def candidates(self, playtest_map: PlaytestMap, evolved: list[PlayStyle]) -> list[PlayStyle] | None:
        """`native` with each weapon of the map, if there is a choice."""
        weapons = dict.fromkeys(playtest_map.weapon_items.values())
        return [PlayStyle(NATIVE, self.strategy, "", name) for name in weapons] if len(weapons) > 1 else None

    def candidates_like(
        self, playtest_map: PlaytestMap, lead: Lead, styles: list[PlayStyle]
    ) -> list[PlayStyle]:
        weapon = lead.finding.scene.seating.second.shuns
        alike = [one for one in styles if one.weapon == weapon]
        return alike + [replace(one, weapon=weapon) for one in lead.styles if alike]

    def plain_rival(self, style: PlayStyle) -> PlaytestBot:
        return replace(NATIVE, shuns=style.weapon)

    def counter(
        self, playtester: Playtester, repertoire: Repertoire, suspect: Suspect, start: Floats, share: float
    ) -> tuple[Suspect, CounterStyle]:
        """A counter may win by its manner alone, so the suspect may copy that, and then meets a second."""
        weapon = suspect.style.weapon
        assert weapon
        rivals = repertoire.without(weapon)
        first = evolve_counter(playtester, suspect, rivals, start, share * _EACH_COUNTER)
        genes = first.tried[:_COPIED].copy()
        genes[:, StyleGene.WEAPON] = 0
        replies = [suspect.style, *map(repertoire.favouring(weapon).style, genes)]
        trials = [Trial("answering a counter", (one.player,), (first.player,)) for one in replies]
        best, counts = playtester.race(trials, fighting_share, share * (1 - 2 * _EACH_COUNTER))
        suspect = replace(suspect, style=replies[best], rival=first.player, counts=counts)
        return suspect, evolve_counter(playtester, suspect, rivals, first.tried, share * _EACH_COUNTER)

    def describe(self, playtest_map: PlaytestMap, suspect: Suspect) -> tuple[str, Point]:
        item, weapon = next(
            one for one in playtest_map.weapon_items.items() if one[1] == suspect.style.weapon
        )
        sentence = f"If only one side uses the {words(weapon)}, it wins {{size}} of the matches"
        return sentence, point_of(playtest_map.items[item])


KIND = DominantWeapon()
