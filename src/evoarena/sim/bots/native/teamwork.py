"""Helping and following mates, leaving them items, and hearing their reports."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, distance
from evoarena.sim.bots.knowledge import is_known_mate, position_of, range_to, type_of
from evoarena.sim.bots.mind import ABSENT, FIRST_ITEM, MateReport, Mind
from evoarena.sim.bots.native.plan import Plan, Task
from evoarena.sim.bots.remembering import hear_of
from evoarena.sim.bots.weapon_choice import weapon_power
from evoarena.sim.engine.rulebook import ItemKind

_BESIDE = 200.0  # u; nearer than this, a mate need not be approached
_APART = 800.0  # u beyond which mates make for each other
_FIGHT_MS = 1500  # for how long after a shot a mate is taken to be fighting


@kernel
def mate_to_help(mind: Mind, plan: Plan) -> int:
    """The nearest mate that is seen, heard or reported to be shooting; or ABSENT."""
    best, least = ABSENT, plan.tuning.help_distance
    if plan.power < plan.tuning.help_weapon_power:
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
def _needs_it_more(mind: Mind, plan: Plan, mate: int, item: int) -> bool:
    kind, contact, inventory = type_of(mind, item), mind.percept.players[mate], mind.percept.inventory
    if kind.kind == ItemKind.HEALTH:
        return contact.health < kind.cap and inventory.health - contact.health >= plan.tuning.share_health_gap
    if kind.kind == ItemKind.ARMOUR:
        return contact.armour + kind.amount <= inventory.armour
    if kind.kind == ItemKind.WEAPON and not mind.rules.weapons_stay:
        return weapon_power(mind, contact.weapon) < min(plan.power, weapon_power(mind, kind.of))
    return False


@kernel
def is_left_to_a_mate(mind: Mind, plan: Plan, item: int) -> bool:
    """Whether a mate near the item needs it more, or a nearer one has claimed it."""
    thing = FIRST_ITEM + item
    for mate in range(mind.percept.player_count):
        if is_known_mate(mind, mate):
            gap = distance(position_of(mind, mate), position_of(mind, thing))
            report = mind.percept.reports[mate]
            if report.is_sent and report.claim == item and gap < range_to(mind, thing):
                return True
            if gap < plan.tuning.share_distance and _needs_it_more(mind, plan, mate, item):
                return True
    return False


@kernel
def report_of(mind: Mind, plan: Plan) -> MateReport:
    """The bot's report: where it is, the enemy that it sees, and the item that it is fetching."""
    percept = mind.percept
    enemy = plan.enemy if plan.enemy != ABSENT and percept.players[plan.enemy].seen else ABSENT
    place = ZERO if enemy == ABSENT else position_of(mind, enemy)
    claim = plan.item_goal if plan.task == Task.FETCHING else ABSENT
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
