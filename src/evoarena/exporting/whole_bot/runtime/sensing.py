"""Filling the percept from the game's true state, within the bot's field of view and reaction time."""

from evoarena.compiled.vectors import ZERO, Vec, distance, raised
from evoarena.exporting.whole_bot.runtime.questions import is_line_free
from evoarena.exporting.whole_bot.runtime.state import Bot
from evoarena.sim.bots.mind import NO_THREAT, FlagView, Glimpse
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.match.extra_senses import as_threat
from evoarena.sim.match.senses import as_heard, catches_the_eye, has_noticed, is_in_view
from evoarena.sim.navigation.graph import MOST_IN_SIGHT


def _perceive_player(bot: Bot, index: int, viewpoint: Vec) -> None:
    other, contact, physics = bot.game.players[index], bot.percept.players[index], bot.rules.physics
    face = raised(other.position, physics.crouch_eye_height if other.is_crouched else physics.eye_height)
    is_ahead = other.is_alive and not other.is_invisible and is_in_view(bot, face - viewpoint)
    in_view = is_ahead and is_line_free(bot, viewpoint, face)
    contact.is_enemy, contact.alive = other.team != bot.percept.team, other.is_alive
    contact.seen = has_noticed(bot, bot.sightings[index], in_view, bot.percept.time)
    contact.is_shielded = contact.seen and other.is_shielded
    contact.heard, contact.whereabouts = other.is_audible, other.whereabouts
    if contact.seen:
        contact.position, contact.velocity = other.position, other.velocity
    elif contact.heard:
        gap = distance(bot.percept.body.position, other.position)
        contact.position = as_heard(bot.memory.rng, other.position, gap)
    if bot.has_rules and contact.seen:
        contact.look, contact.weapon = other.look, other.weapon
    if bot.has_rules and not contact.is_enemy:
        contact.weapon, contact.health, contact.armour = other.weapon, other.health, other.armour
    if bot.talks and not contact.is_enemy:
        bot.percept.reports[index] = other.report


def _sees(bot: Bot, viewpoint: Vec, point: Vec) -> bool:
    return catches_the_eye(bot, point - viewpoint) and is_line_free(bot, viewpoint, point)


def _perceive_items(bot: Bot, viewpoint: Vec) -> None:
    percept = bot.percept
    percept.glimpse_count = 0
    for index in range(bot.item_count):
        item = bot.game.items[index]
        if percept.glimpse_count < MOST_IN_SIGHT and (
            item.is_touched or _sees(bot, viewpoint, item.position)
        ):
            percept.glimpses[percept.glimpse_count] = Glimpse(index, item.is_there)
            percept.glimpse_count += 1


def _perceive_flag(bot: Bot, team: int, viewpoint: Vec) -> None:
    flag = bot.game.flags[team]
    sees_stand = _sees(bot, viewpoint, bot.routes.graph.places[team].position)
    seen = sees_stand
    if flag.state == FlagState.HELD:
        seen = flag.carrier == bot.percept.seat or bot.percept.players[flag.carrier].seen
    elif flag.state == FlagState.DROPPED:
        seen = _sees(bot, viewpoint, flag.position)
    position = flag.position if seen else ZERO
    bot.percept.flags[team] = FlagView(flag.state, flag.changed_at, flag.carrier, seen, position, sees_stand)


def _perceive_missiles(bot: Bot, viewpoint: Vec) -> None:
    soonest, time = NO_THREAT, bot.percept.time
    for index in range(bot.game.missile_count):
        missile = bot.game.missiles[index]
        threat = as_threat(bot, missile.weapon, missile.launched_at, missile.position, missile.velocity, time)
        is_sooner = threat.is_seen and (not soonest.is_seen or threat.seconds_left < soonest.seconds_left)
        if is_sooner and is_line_free(bot, viewpoint, missile.position):
            soonest = threat
    bot.percept.threat = soonest


def _read_the_screen(bot: Bot) -> None:
    """The score board, the clock, and the flash of a hit."""
    percept, game = bot.percept, bot.game
    percept.player_count, percept.seat = game.player_count, game.own_index
    percept.team, percept.team_size, percept.rank = game.players[game.own_index].team, 0, 0
    for index in range(game.player_count):
        if game.players[index].team == percept.team:
            percept.team_size += 1
            percept.rank += 1 if index < game.own_index else 0
    percept.hurt_at, percept.hurt_from = game.hurt_at, game.hurt_from
    if bot.has_rules:
        percept.damage_dealt, percept.lead, percept.left_ms = game.damage_dealt, game.lead, game.left_ms


def perceive(bot: Bot, time: int) -> None:
    """Take in what can be seen and heard."""
    bot.percept.time = time
    _read_the_screen(bot)
    viewpoint = eye(bot.rules.physics, bot.percept.body)
    for index in range(bot.game.player_count):
        if index != bot.game.own_index:
            _perceive_player(bot, index, viewpoint)
    _perceive_items(bot, viewpoint)
    if bot.rules.has_flags:
        _perceive_flag(bot, 0, viewpoint)
        _perceive_flag(bot, 1, viewpoint)
    if bot.has_rules or bot.dodges:
        _perceive_missiles(bot, viewpoint)
