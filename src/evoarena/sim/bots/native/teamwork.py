"""Helping and following mates, and hearing their reports."""

from evoarena.compiled.kernels import kernel
from evoarena.sim.bots.knowledge import is_known_mate, range_to
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.native.plan import Plan, Task
from evoarena.sim.bots.radio import CALL_MS, take_in_reports

_BESIDE = 200.0  # u; nearer than this, a mate need not be approached
_APART = 800.0  # u beyond which mates make for each other


@kernel
def mate_to_help(mind: Mind, plan: Plan) -> int:
    """The nearest mate that is seen, heard or reported to be shooting; or ABSENT."""
    best, least = ABSENT, plan.tuning.help_distance
    if mind.memory.power < plan.tuning.help_weapon_power:
        return ABSENT
    for index in range(mind.percept.player_count):
        if is_known_mate(mind, index) and mind.memory.calls_end[index] > mind.percept.time:
            gap = range_to(mind, index)
            if _BESIDE < gap < least:
                best, least = index, gap
    return best


@kernel
def mate_to_follow(mind: Mind, plan: Plan) -> int:
    """The mate to follow, or ABSENT. Mates who are apart meet, and then the earlier seat leads."""
    best, least = ABSENT, plan.tuning.follow_distance
    for index in range(mind.percept.player_count):
        if is_known_mate(mind, index):
            gap = range_to(mind, index)
            if (_BESIDE if index < mind.percept.seat else _APART) < gap < least:
                best, least = index, gap
    return best


@kernel
def claim_of(mind: Mind, plan: Plan) -> int:
    """The item that the bot tells its mates to leave to it, or ABSENT."""
    return mind.memory.fetching.item if plan.task == Task.FETCHING else ABSENT


@kernel
def watch_mates(mind: Mind) -> None:
    """Take in the mates' reports. One who is seen or heard to shoot needs no radio to call for help."""
    percept = mind.percept
    take_in_reports(mind)
    for mate in range(percept.player_count):
        if mate != percept.seat and not percept.players[mate].is_enemy and percept.players[mate].is_firing:
            mind.memory.calls_end[mate] = percept.time + CALL_MS
