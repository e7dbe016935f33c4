"""The functions that a game calls: those that describe its map, and `tick`."""

from evoarena.compiled.vectors import ZERO, Vec
from evoarena.exporting.whole_bot.runtime.sensing import perceive
from evoarena.exporting.whole_bot.runtime.state import MOST_PLACES, Bot
from evoarena.sim.bots.aiming import drift_aim
from evoarena.sim.bots.behaviours import carry_out
from evoarena.sim.bots.dodging.lanes import take_lane
from evoarena.sim.bots.dodging.steering import DodgeStyle
from evoarena.sim.bots.knowledge import type_of
from evoarena.sim.bots.mind import ABSENT, DECISION_MS, FIRST_ITEM, FIRST_PLACE, NO_REPORT, Action, Behaviour
from evoarena.sim.bots.motor import Controls, steer_and_aim
from evoarena.sim.bots.radio import report_by_rules, take_in_reports
from evoarena.sim.bots.remembering import begin_life, expect_items, remember
from evoarena.sim.bots.rule_list.acting import act
from evoarena.sim.bots.rule_list.interpreter import take_stock, take_up
from evoarena.sim.bots.skill import reflexes_of
from evoarena.sim.bots.weapon_choice import power_beside
from evoarena.sim.engine.body import has_bit
from evoarena.sim.engine.rulebook import MAX_ITEMS, MAX_PLAYERS, NEVER, ItemKind
from evoarena.sim.match.cover import find_cover
from evoarena.sim.match.dodging import dodge
from evoarena.sim.navigation.graph import KIND_COUNT, NOWHERE, Place


def decide(bot: Bot) -> Behaviour:
    """The brain. `deciding.py` writes one for each bot."""
    raise NotImplementedError


def load_figures(bot: Bot) -> None:
    """`figures.py` writes one for each bot."""
    raise NotImplementedError


def prepare(bot: Bot) -> None:
    """Set whatever does not start as zero."""
    load_figures(bot)
    bot.place_count = 2
    for index in range(MAX_PLAYERS):
        bot.game.players[index].whereabouts, bot.sightings[index].last_in_view = ABSENT, -NEVER
    for index in range(MOST_PLACES):
        bot.named[index] = ABSENT
    for index in range(KIND_COUNT):
        bot.ranked_at[index] = -NEVER
    bot.game.flags[0].carrier, bot.game.flags[1].carrier = ABSENT, ABSENT


def set_skill(
    bot: Bot, aim: float, reaction: float, turn_rate: float, field_of_view: float, forgetfulness: float
) -> None:
    """Change the skill, at any time. The numbers are those of a bot file."""
    bot.reflexes = reflexes_of(aim, reaction, turn_rate, field_of_view, forgetfulness)


def add_item(bot: Bot, item_class: int, position: Vec, respawn_ms: int) -> int:
    """Tell the bot of an item before the first tick, and get its thing. 0 is the usual respawn time."""
    if bot.item_count == MAX_ITEMS:
        return ABSENT
    landmark, thing = bot.routes.graph.landmarks[bot.item_count], FIRST_ITEM + bot.item_count
    landmark.type, landmark.position, landmark.node = item_class, position, thing
    landmark.respawn_ms = respawn_ms if respawn_ms > 0 else bot.rules.item_types[item_class].respawn_ms
    bot.game.items[bot.item_count].position, bot.game.items[bot.item_count].is_there = position, True
    bot.item_count += 1
    return thing


def add_place(bot: Bot, position: Vec) -> int:
    """Tell the bot of a place that its brain names. It gives the place's thing."""
    if bot.place_count == MOST_PLACES:
        return ABSENT
    thing = FIRST_PLACE + bot.place_count
    bot.routes.graph.places[bot.place_count] = Place(position, thing)
    bot.place_count += 1
    return thing


def add_flags(bot: Bot, first_stand: Vec, second_stand: Vec) -> None:
    """Make the match one of capture the flag, between the teams 0 and 1."""
    places = bot.routes.graph.places
    places[0], places[1] = Place(first_stand, FIRST_PLACE), Place(second_stand, FIRST_PLACE + 1)
    bot.rules.has_flags = True


def _rate_weapons(bot: Bot) -> None:
    """Measure each weapon against the best that a player can have on this map."""
    table, best = bot.weapon_table, 0.0
    for item in range(bot.item_count):
        kind = type_of(bot, item)
        if kind.kind == ItemKind.WEAPON and bot.routes.graph.landmarks[item].node != NOWHERE:
            table.available |= 1 << kind.of
    for weapon in range(len(bot.rules.weapons)):
        if has_bit(table.available, weapon):
            best = max(best, bot.strengths[weapon])
    for weapon in range(len(bot.rules.weapons)):
        table.power[weapon] = power_beside(bot.strengths[weapon], best)


def _think(bot: Bot, time: int) -> None:
    """Sense, remember, decide, and turn the decision into an intent."""
    memory = bot.memory
    perceive(bot, time)
    if not bot.is_awake:
        begin_life(bot, time)
        bot.is_awake = True
    remember(bot)
    if bot.has_rules:
        if bot.talks:
            take_in_reports(bot)
        take_stock(bot)
        move = decide(bot)
        take_up(bot, move)
        memory.behaviour = move
        if bot.takes_cover and move.action == Action.TAKE_COVER:
            find_cover(bot.world.scene, bot)
        memory.intent = act(bot, move)
        if bot.talks:
            bot.report = report_by_rules(bot)
    else:
        memory.intent = carry_out(bot, decide(bot))
    if memory.intent.aim_at != ABSENT:
        drift_aim(bot)
    if bot.dodges:
        memory.is_dodging = take_lane(bot, bot.steering.style == DodgeStyle.RATING)
        if memory.is_dodging:
            dodge(bot.world, bot, bot.steering, False)


def tick(bot: Bot, time: int) -> Controls:
    """Call this every 50 ms, dead or alive, with the milliseconds since the match began."""
    inventory = bot.percept.inventory
    if not bot.has_started:
        expect_items(bot)
        _rate_weapons(bot)
        bot.has_started = True
    if inventory.health <= 0:
        bot.is_awake = False
        if bot.talks:
            bot.report = NO_REPORT
    if time >= bot.decide_at:
        bot.decide_at = time - time % DECISION_MS + DECISION_MS
        if inventory.health > 0:
            _think(bot, time)
    if bot.is_awake:
        return steer_and_aim(bot, time)
    return Controls(ZERO, bot.percept.body.look, False, False, inventory.weapon, False, False)


ENTRIES = (tick, add_item, add_place, add_flags, set_skill)
