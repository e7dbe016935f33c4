"""The moments in which a person does not watch its step. They harm it only where the map is unforgiving."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import either_way
from evoarena.compiled.vectors import Vec, flat, unit
from evoarena.sim.bots.chance import at_rate, by_chance
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.navigation.graph import NOWHERE, LinkKind
from evoarena.sim.navigation.steering import has_footing

_SLIP_MS = 500  # of running on blindly
_MISSTEER_MS = 600  # of steering the wrong way in the air


@kernel
def _hold_blindly(mind: Mind, direction: Vec, duration_ms: int) -> None:
    """Move in a direction for a while, and then try to go on as before."""
    follower = mind.memory.follower
    follower.detour, follower.hops = unit(flat(direction)), False
    follower.detour_until = mind.percept.time + duration_ms
    follower.deadline += duration_ms


@kernel
def _has_just_leapt(mind: Mind) -> bool:
    """Whether the player is in the air on a leap that it has not yet had the chance to misjudge."""
    follower = mind.memory.follower
    if (
        follower.link == NOWHERE
        or has_footing(mind.percept.body)
        or follower.began_at == mind.memory.leapt_at
    ):
        return False
    return LinkKind.DROP <= mind.routes.graph.links[follower.link].kind <= LinkKind.PAD


@kernel
def lapse(mind: Mind) -> None:
    """Perhaps misjudge a leap, or run on blindly with the eyes on an enemy. Call it after each decision."""
    memory, body, course = mind.memory, mind.percept.body, mind.memory.intent.course
    if mind.percept.time < memory.follower.detour_until:
        return
    if _has_just_leapt(mind):
        memory.leapt_at = memory.follower.began_at
        if by_chance(mind, mind.quirks.misjudged_leaps):
            _hold_blindly(mind, Vec(either_way(memory.rng), either_way(memory.rng), 0.0), _MISSTEER_MS)
    elif body.on_ground and memory.intent.aim_at != ABSENT and at_rate(mind, mind.quirks.slip_rate):
        _hold_blindly(mind, course.heading if course.goal == NOWHERE else body.velocity, _SLIP_MS)
