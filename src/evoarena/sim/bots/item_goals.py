"""Weighing items by need, by the way to them and by when they return."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, distance
from evoarena.sim.bots.knowledge import (
    has_forgotten,
    is_in_mind,
    is_known_mate,
    nearest_of,
    position_of,
    range_to,
    type_of,
)
from evoarena.sim.bots.mind import ABSENT, FIRST_ITEM, Mind
from evoarena.sim.bots.style import Style
from evoarena.sim.bots.weapon_choice import weapon_power
from evoarena.sim.engine.body import can_take, has_bit, is_loaded
from evoarena.sim.engine.rulebook import ItemKind, ItemType
from evoarena.sim.navigation.following import Course
from evoarena.sim.navigation.graph import KIND_COUNT, NEAREST_KEPT, NOWHERE
from evoarena.sim.navigation.routes import next_link

# Worths are in points of health.
_URGENCY = 1.5  # how much more a point of health is worth to a dying bot than to a healthy one
_POWERUP_WORTH = 150.0  # of any powerup
_NEW_WEAPON_WORTH = 20.0  # at power 1, even if it is no better: it suits other ranges
_UPGRADE_WORTH = 100.0  # for each unit of power gained
_NEEDED_UPGRADE_WORTH = 250.0  # for each unit of power, to a bot without a good weapon
_REFILL_WORTH = 40.0  # of ammunition for an almost empty weapon of power 1
_ENOUGH_FIRE_MS = 8000  # of ammunition

_SETTING_OFF_MS = 1500  # added to the way to an item, as the cost of going for it at all
_SWERVING_MS = 300  # added instead for an item within grabbing distance
_STEADFAST = 1.3  # how much better another item must be to replace the goal
_RETHINK_MS = 400  # between choices, since each weighs all items nearby


class Wants(Value):
    """The conditions that an item must meet to become the goal."""

    farthest: float  # u along the way
    least_worth: float
    fear: float  # u from the enemy within which no item will do, unless the bot is nearer to it
    waits: bool  # for one that is about to return


@kernel
def _firepower_worth(mind: Mind, item: ItemType) -> float:
    inventory = mind.percept.inventory
    weapon, power = mind.rules.weapons[item.of], weapon_power(mind, item.of)
    if item.kind == ItemKind.AMMO and not has_bit(inventory.owned, item.of):
        return 0.0
    if not is_loaded(mind.rules, inventory, item.of):
        is_needy = mind.memory.power < mind.memory.style[Style.GOOD_WEAPON]
        upgrade = _NEEDED_UPGRADE_WORTH if is_needy else _UPGRADE_WORTH
        return _NEW_WEAPON_WORTH * power + upgrade * max(power - mind.memory.power, 0.0)
    held = inventory.ammo[item.of]
    is_topped_up = item.kind == ItemKind.WEAPON and mind.rules.weapons_top_up and held >= item.amount
    if weapon.ammo_per_shot == 0 or is_topped_up:
        return 0.0
    return _REFILL_WORTH * power * (1.0 - held * weapon.refire_ms / (weapon.ammo_per_shot * _ENOUGH_FIRE_MS))


@kernel
def _use(mind: Mind, item: ItemType) -> float:
    inventory = mind.percept.inventory
    if item.kind == ItemKind.HEALTH:
        need = max(1.0 - inventory.health / mind.rules.health.normal, 0.0)
        return min(item.amount, item.cap - inventory.health) * (1.0 + _URGENCY * need)
    if item.kind == ItemKind.ARMOUR:
        return float(min(item.amount, item.cap - inventory.armour))
    return _POWERUP_WORTH if item.kind == ItemKind.POWERUP else _firepower_worth(mind, item)


@kernel
def _worth(mind: Mind, item: int) -> float:
    """What an item is worth to this player, by its use and by the player's quirks."""
    kind, quirks = type_of(mind, item), mind.quirks
    if not can_take(mind.rules, mind.percept.inventory, kind) or has_forgotten(mind, item):
        return 0.0
    worth = _use(mind, kind) * (1.0 + quirks.greed[kind.kind])
    if kind.kind in (ItemKind.HEALTH, ItemKind.ARMOUR):
        worth += mind.memory.style[Style.DENIAL] * kind.amount
    if kind.kind != ItemKind.WEAPON or not has_bit(mind.percept.inventory.owned, kind.of):
        worth = max(worth, quirks.hoarding)
    return worth if is_in_mind(mind, item) else worth * (1.0 - quirks.forgetfulness)


@kernel
def _is_feared(mind: Mind, item: int, fear: float) -> bool:
    if mind.memory.enemy == ABSENT or fear == 0.0:
        return False
    gap = distance(position_of(mind, FIRST_ITEM + item), position_of(mind, mind.memory.enemy))
    return gap < fear and gap < range_to(mind, FIRST_ITEM + item)


@kernel
def _needs_it_more(mind: Mind, mate: int, item: int) -> bool:
    kind, contact, inventory = type_of(mind, item), mind.percept.players[mate], mind.percept.inventory
    if kind.kind == ItemKind.HEALTH:
        return (
            contact.health < kind.cap
            and inventory.health - contact.health >= mind.memory.style[Style.SHARING_GAP]
        )
    if kind.kind == ItemKind.ARMOUR:
        return contact.armour + kind.amount <= inventory.armour
    if kind.kind == ItemKind.WEAPON and not mind.rules.weapons_stay:
        return weapon_power(mind, contact.weapon) < min(mind.memory.power, weapon_power(mind, kind.of))
    return False


@kernel
def _is_left_to_a_mate(mind: Mind, item: int) -> bool:
    """Whether a mate near the item needs it more, or a nearer one has claimed it."""
    thing = FIRST_ITEM + item
    for mate in range(mind.percept.player_count):
        if is_known_mate(mind, mate):
            gap = distance(position_of(mind, mate), position_of(mind, thing))
            report = mind.percept.reports[mate]
            if report.is_sent and report.claim == item and gap < range_to(mind, thing):
                return True
            if gap < mind.memory.style[Style.SHARING_RANGE] and _needs_it_more(mind, mate, item):
                return True
    return False


@kernel
def _appeal(mind: Mind, item: int, way_ms: int, wants: Wants) -> float:
    """An item's worth for each second that fetching it takes; 0 if it will not do."""
    absent_ms = mind.memory.beliefs[item].back_at - mind.percept.time
    if absent_ms > way_ms + (1000 * mind.memory.style[Style.PATIENCE] if wants.waits else 0.0):
        return 0.0
    worth = _worth(mind, item)
    if worth < max(wants.least_worth, 1.0):
        return 0.0
    needed_ms = max(way_ms, absent_ms)
    is_at_hand = needed_ms * mind.rules.physics.speed < 1000 * mind.memory.style[Style.AT_HAND]
    return 1000 * worth / (needed_ms + (_SWERVING_MS if is_at_hand else _SETTING_OFF_MS))


@kernel
def _is_awkward(mind: Mind, item: int) -> bool:
    """Whether the way to an item takes a dive into water, or a switch."""
    graph, node = mind.routes.graph, mind.percept.node
    index = next_link(mind.routes, node, graph.landmarks[item].node)
    while index != NOWHERE:
        link = graph.links[index]
        if link.switch != NOWHERE or (
            graph.nodes[link.target].swimming and not graph.nodes[link.source].swimming
        ):
            return True
        index = next_link(mind.routes, link.target, graph.landmarks[item].node)
    return False


@kernel
def _choose(mind: Mind, wants: Wants) -> None:
    longest_ms = 1000 * wants.farthest / mind.rules.physics.speed
    best, most = ABSENT, 0.0
    for kind in range(KIND_COUNT):
        nearest = nearest_of(mind, kind)
        for rank in range(NEAREST_KEPT):
            item, way_ms = nearest.items[rank], nearest.costs[rank]
            if item == NOWHERE or way_ms > longest_ms:
                break
            appeal = _appeal(mind, item, way_ms, wants)
            appeal *= _STEADFAST if item == mind.memory.fetching.item else 1.0
            if appeal > most and mind.quirks.reluctance > 0.0 and _is_awkward(mind, item):
                appeal *= 1.0 - mind.quirks.reluctance
            if appeal > most and not (_is_feared(mind, item, wants.fear) or _is_left_to_a_mate(mind, item)):
                best, most = item, appeal
    fetching = mind.memory.fetching
    fetching.item, fetching.appeal, fetching.rethink_at = best, most, mind.percept.time + _RETHINK_MS


@kernel
def has_item_goal(mind: Mind, wants: Wants) -> bool:
    """Whether the bot has an item to fetch. It chooses afresh now and then, and once the item is gone."""
    beliefs, fetching = mind.memory.beliefs, mind.memory.fetching
    is_gone = fetching.item != ABSENT and beliefs[fetching.item].back_at != fetching.back_at
    if mind.percept.time >= fetching.rethink_at or is_gone:
        _choose(mind, wants)
        fetching.back_at = 0 if fetching.item == ABSENT else beliefs[fetching.item].back_at
    return fetching.item != ABSENT


@kernel
def way_to_item(mind: Mind) -> Course:
    return Course(mind.routes.graph.landmarks[mind.memory.fetching.item].node, ZERO)
