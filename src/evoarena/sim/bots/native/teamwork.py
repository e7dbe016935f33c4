"""Helping and following mates, and hearing their reports."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO
from evoarena.sim.bots.knowledge import is_known_mate, position_of, range_to
from evoarena.sim.bots.mind import ABSENT, MateReport, Mind
from evoarena.sim.bots.native.plan import Plan, Task
from evoarena.sim.bots.remembering import hear_of

_BESIDE = 200.0  # u; nearer than this, a mate need not be approached
_APART = 800.0  # u beyond which mates make for each other
_FIGHT_MS = 1500  # for how long after a shot a mate is taken to be fighting


@kernel
def mate_to_help(mind: Mind, plan: Plan) -> int:
    """The nearest mate that is seen, heard or reported to be shooting; or ABSENT."""
    best, least = ABSENT, plan.tuning.help_distance
    if mind.memory.power < plan.tuning.help_weapon_power:
        return ABSENT
    for index in range(mind.percept.player_count):
        if is_known_mate(mind, index) and plan.fighting_until[index] > mind.percept.time:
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
def report_of(mind: Mind, plan: Plan) -> MateReport:
    """The bot's report: where it is, the enemy that it sees, and the item that it is fetching."""
    percept = mind.percept
    enemy = (
        mind.memory.enemy
        if mind.memory.enemy != ABSENT and percept.players[mind.memory.enemy].seen
        else ABSENT
    )
    place = ZERO if enemy == ABSENT else position_of(mind, enemy)
    claim = mind.memory.fetching.item if plan.task == Task.FETCHING else ABSENT
    return MateReport(True, percept.time, percept.body.position, enemy, place, claim)


@kernel
def watch_mates(mind: Mind, plan: Plan) -> None:
    percept = mind.percept
    for mate in range(percept.player_count):
        contact, report = percept.players[mate], percept.reports[mate]
        if contact.is_enemy or mate == percept.seat:
            continue
        if report.is_sent:
            hear_of(mind, mate, report.position, report.time)
        has_enemy = report.is_sent and report.enemy != ABSENT
        if has_enemy:
            hear_of(mind, report.enemy, report.enemy_position, report.time)
        if contact.is_firing or has_enemy:
            plan.fighting_until[mate] = percept.time + _FIGHT_MS
