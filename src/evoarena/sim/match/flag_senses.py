"""What a player knows of the flags: their states and carriers from the score board, and the rest by sight."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, Vec, dot
from evoarena.sim.bots.mind import FlagView
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.engine.world import World
from evoarena.sim.match.senses import AT_HAND, is_in_view, is_line_free
from evoarena.sim.match.state import Seat, Sighting


@kernel
def _sees(world: World, seat: Seat, sighting: Sighting, point: Vec) -> bool:
    viewpoint = eye(world.rules.physics, seat.mind.percept.body)
    line = point - viewpoint
    is_noticed = dot(line, line) < AT_HAND * AT_HAND or is_in_view(seat.mind, line)
    return is_noticed and is_line_free(world, sighting, viewpoint, point)


@kernel
def perceive_flags(world: World, seat: Seat) -> None:
    percept = seat.mind.percept
    for team in range(len(world.scene.arena.bases)):
        flag, sighting = world.flags[team], seat.flag_sightings[team]
        seen = sees_stand = _sees(world, seat, sighting, world.scene.arena.bases[team])
        if flag.state == FlagState.HELD:
            seen = flag.carrier == percept.seat or percept.players[flag.carrier].seen
        elif flag.state == FlagState.DROPPED:
            seen = _sees(world, seat, sighting, flag.position)
        position = flag.position if seen else ZERO
        percept.flags[team] = FlagView(flag.state, flag.changed_at, flag.carrier, seen, position, sees_stand)
