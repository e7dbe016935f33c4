"""Small matches whose players the tests place and command."""

import functools
from dataclasses import astuple

from evoarena.compiled.vectors import Vec, unit
from evoarena.sim.bots.bot import Bot, parse_bot
from evoarena.sim.bots.native import PARAMETERS, NativeBrain
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.maps import load_level, parse_sketch
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

EAST, WEST, NORTH = Vec(1, 0, 0), Vec(-1, 0, 0), Vec(0, 1, 0)
HUNTER = Bot("hunter", "hunter")
REST = 0.125  # how far above the floor a player stands

# 2560 units long and 448 wide, with its floor at z = 0.
HALL = "ceiling = 1024\n" + "\n".join(["S" + "." * 38 + "S"] + ["." * 40] * 6)


@functools.cache
def baked_map_of(place, rules="openarena", mode=Mode.DEATHMATCH):
    """`place` is the text of an editor file or a sketch, or a map's name."""
    if place.startswith("{"):
        return bake_map(parse_map(place, "test"), load_rules(rules), mode)
    level = parse_sketch(place, "test") if "S" in place or "\n" in place else load_level(place)
    return bake_map(level, load_rules(rules), mode)


def tree_bot(text):
    return parse_bot(text, "test", "test")


def native_bot(report_delay=None, **parameters):
    assert parameters.keys() <= PARAMETERS.keys()
    values = tuple(float(parameters.get(name, one.default)) for name, one in PARAMETERS.items())
    return Bot("native", NativeBrain((values,), report_delay))


def cell(column, row_from_south=0, z=0.0):
    return Vec(64 * column + 32, 64 * row_from_south + 32, z + REST)


def spec_of(baked_map, bots, seed=1, seconds=90, **options):
    entrants = tuple(Entrant(bot, team, Skill()) for team, bot in enumerate(bots))
    return MatchSpec(baked_map, entrants, seed, seconds, **options)


class Sandbox(Match):
    """Each start is a position, or a position and a look. With `settle`, spawn protection is over."""

    def __init__(
        self,
        place,
        *starts,
        rules="openarena",
        mode=Mode.DEATHMATCH,
        teams=None,
        bots=None,
        skill=None,
        seed=1,
        settle=True,
        strafe=True,
    ):
        self.baked_map = baked_map_of(place, rules, mode)
        starts = [start if isinstance(start, tuple) else (start, EAST) for start in starts]
        seats = zip(bots or [None] * len(starts), teams or range(len(starts)), starts, strict=True)
        entrants = tuple(Entrant(bot, team, skill or Skill(), start) for bot, team, start in seats)
        spec = MatchSpec(
            self.baked_map, entrants, seed, 3600, strafe=strafe, log_size=20_000, keeps_state_logs=True
        )
        super().__init__(spec)
        for who in range(len(starts)):
            self.body(who).timer_ms = 0
        self.advance(12 if settle else 0)
        for who in range(len(starts)):
            self.inventory(who).health = 100  # so that nothing decays

    def body(self, who=0):
        return self.world.scene.bodies[who]

    def inventory(self, who=0):
        return self.world.players[who].inventory

    def percept(self, who=0):
        return self.state.seats[who].mind.percept

    def memory(self, who=0):
        return self.state.seats[who].mind.memory

    def plan(self, who=0):
        return self.state.seats[who].plan

    def weapon(self, name):
        return list(self.baked_map.rules.weapons).index(name)

    def arm(self, name, who=0, ammo=100):
        inventory, weapon = self.inventory(who), self.weapon(name)
        inventory.owned |= 1 << weapon
        inventory.weapon, inventory.ammo[weapon] = weapon, ammo
        self.press(who=who)

    def press(
        self, forward=0, right=0, up=0, fire=False, look=None, weapon=None, who=0, sprint=False, reload=False
    ):
        weapon = self.inventory(who).weapon if weapon is None else self.weapon(weapon)
        self.command(
            who,
            Command(
                unit(look) if look else self.body(who).look, forward, right, up, fire, weapon, sprint, reload
            ),
        )

    def shoot(self, at, who=0, wait=0):
        """One pull of the trigger at a point, and then some ticks."""
        eye = self.body(who).position + Vec(0, 0, self.world.rules.physics.eye_height)
        self.press(fire=True, look=at - eye, who=who)
        self.advance(1)
        self.press(who=who)
        self.advance(wait)

    def track(self, ticks, read, who=0):
        return [self.advance(1) and read(self.body(who)) for _ in range(ticks)]

    def position(self, who=0):
        return astuple(self.body(who).position)

    def events(self, kind):
        events = self.result().events
        return events[events["kind"] == kind]

    def damage_to(self, who):
        hits = self.events(EventKind.DAMAGE)
        return hits[hits["subject"] == who]["amount"].tolist()


# Red's flag is in column 4 and blue's in column 35 of the middle row, and each team spawns behind its own.
FLAG_LEGEND = "F = team_ctf_redflag\nf = team_ctf_blueflag\nU = team_ctf_redspawn\nu = team_ctf_bluespawn\n"
LANE = FLAG_LEGEND + "\n".join(
    ["U" + "." * 38 + "u", "." * 40, "....F" + "." * 30 + "f....", "." * 40, "U" + "." * 38 + "u"]
)
RED, BLUE = cell(4, 2), cell(35, 2)


def flag_box(*starts, teams=(0, 1), place=LANE, **options):
    return Sandbox(place, *starts, mode=Mode.CTF, teams=teams, **{"settle": False} | options)
