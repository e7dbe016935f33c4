"""A player who uses one weapon beats any who does without it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from evoarena.common.wording import counted
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.exploits import Counter, ExploitKind, Lead, Suspect, best_counter
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import Evidence, Explanation
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.match_counts import fighting_share
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import point_of, words
from evoarena.playtesting.playtester import Playtester, Trial
from evoarena.playtesting.styles import ROAMER, PlayStyle, Strategy, favouring
from evoarena.sim.maps.level import Point

_EACH_COUNTER = 0.42  # of the work, for each of two counters; the rest is for the reply between them


class DominantWeapon(ExploitKind):
    name = "dominant-weapon"
    remedy = "The weapon may be too strong for any map: see 'tune-rules'."
    extent = 32.0
    strategy = Strategy.ONE_WEAPON
    limit = 0.8  # higher than for other exploits, as the counter is handicapped
    most_candidates = None
    plain_rival_words = "the same bot without it"

    def candidates(self, playtest_map: AnalysedMap, evolved: list[PlayStyle]) -> list[PlayStyle] | None:
        """A plain roamer with each weapon of the map, if there is a choice."""
        weapons = dict.fromkeys(playtest_map.weapon_items.values())
        styles = [PlayStyle(favouring(ROAMER, name), self.strategy, "", name) for name in weapons]
        return styles if len(weapons) > 1 else None

    def candidates_like(
        self, playtest_map: AnalysedMap, lead: Lead, styles: list[PlayStyle]
    ) -> list[PlayStyle]:
        weapon = lead.finding.scene.seating.second.shuns
        alike = [one for one in styles if one.weapon == weapon]
        return alike + [replace(one, weapon=weapon) for one in lead.styles if alike]

    def plain_rival(self, style: PlayStyle) -> PlaytestBot:
        return replace(ROAMER, shuns=style.weapon)

    def sparring(self, style: PlayStyle) -> tuple[PlaytestBot, ...]:
        return (self.plain_rival(style),)

    def counter(
        self, playtester: Playtester, rivals: Sequence[PlayStyle], suspect: Suspect, share: float
    ) -> tuple[Suspect, Counter]:
        """A counter may win by its manner alone, so the suspect may copy that, and then meets a second."""
        weapon = suspect.style.weapon
        assert weapon
        players = [replace(one.player, shuns=weapon) for one in rivals if one.weapon != weapon]
        first = best_counter(playtester, suspect, players, share * _EACH_COUNTER)
        copy = replace(first.player, name=suspect.style.player.name, shuns=None)
        replies = list(dict.fromkeys([suspect.style.player, copy, favouring(copy, weapon)]))
        trials = [Trial("answering a counter", (one,), (first.player,)) for one in replies]
        best, counts = playtester.race(trials, fighting_share, share * (1 - 2 * _EACH_COUNTER))
        suspect = replace(
            suspect, style=replace(suspect.style, player=replies[best]), rival=first.player, counts=counts
        )
        second = best_counter(playtester, suspect, players, share * _EACH_COUNTER)
        return suspect, Counter(second.player, first.tried + second.tried)

    def explain(self, suspect: Suspect, evidence: Evidence) -> Explanation:
        playtest_map, log, weapon = evidence.map, evidence.log, suspect.style.weapon or ""
        own = self.moments(log)
        frags = own & (log.cause == playtest_map.weapon_names.index(weapon))
        items = [item for item, name in playtest_map.weapon_items.items() if name == weapon]
        reach = (
            float(np.median(np.linalg.norm(log.place - log.origin, axis=1)[frags])) if frags.any() else 0.0
        )
        cause = (
            f"It makes {frags.sum() / max(own.sum(), 1):.0%} of that side's frags, from about "
            f"{playtest_map.length_text(reach)}. The map has it at {counted(len(items), 'place')}, and it "
            f"is back after {min(map(playtest_map.respawn_seconds, items)):g} s."
        )
        return Explanation(cause, Extent([point_of(playtest_map.items[item]) for item in items], SPOT))

    def describe(self, playtest_map: AnalysedMap, suspect: Suspect) -> tuple[str, Point]:
        item, weapon = next(
            one for one in playtest_map.weapon_items.items() if one[1] == suspect.style.weapon
        )
        sentence = f"If only one side uses the {words(weapon)}, it wins {{size}} of the matches"
        return sentence, point_of(playtest_map.items[item])

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        playtest_map, weapon = editor.map, finding.scene.seating.second.shuns
        own = [editor.items[item] for item, name in playtest_map.weapon_items.items() if name == weapon]
        others = {
            name: editor.items[item] for item, name in playtest_map.weapon_items.items() if name != weapon
        }
        ammunition = [
            one
            for one, rules in zip(editor.items, playtest_map.item_rules, strict=True)
            if (rules.kind, rules.of.lower()) == ("ammo", weapon)
        ]
        usual = max(
            (
                rules.amount
                for rules in playtest_map.item_rules
                if (rules.kind, rules.of.lower()) == ("weapon", weapon)
            ),
            default=1,
        )
        slow = editor.set(own, "let {} return after 30 s", wait="30")
        for share in (0.3, 0.1):
            count = max(round(usual * share), 1)
            yield editor.set(own, f"give {{}} only {count} rounds", count=str(count)) + editor.remove(
                ammunition
            )
            yield editor.set(
                own,
                f"give {{}} only {count} rounds, and let it return after 30 s",
                count=str(count),
                wait="30",
            ) + editor.remove(ammunition)
        yield from (
            slow,
            editor.move(own, editor.exposure + editor.times_from(playtest_map.spawns).min(axis=0) / 10),
        )
        yield from (editor.swap(own, other) for other in list(others.values())[:3])
        yield editor.remove(own)


KIND = DominantWeapon()
