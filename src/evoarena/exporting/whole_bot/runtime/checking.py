"""The check of an exported bot. It reads a recording in the order in which `probe.py` writes one.

A recording is a row of numbers. Before each answer stands a sum of the question's arguments, so that a bot
which asks something else is found out at once.
"""

from evoarena.compiled.vectors import Vec
from evoarena.exporting.whole_bot.runtime import playing
from evoarena.exporting.whole_bot.runtime.state import Bot, Find, Step
from evoarena.sim.bots.dodging.lanes import Stretch
from evoarena.sim.bots.mind import MateReport
from evoarena.sim.bots.motor import Controls, keys_for
from evoarena.sim.engine.rulebook import FlagState
from evoarena.sim.navigation.graph import NOWHERE


def next_number(bot: Bot) -> float:
    """The recording's next number, or 0 at its end."""
    raise NotImplementedError


def expect(bot: Bot, value: float) -> None:
    """Fail unless the recording's next number is about the same."""
    raise NotImplementedError


def has_failed(bot: Bot) -> bool:
    raise NotImplementedError


def _next_whole(bot: Bot) -> int:
    return int(next_number(bot))


def _next_truth(bot: Bot) -> bool:
    return next_number(bot) != 0.0


def _next_vec(bot: Bot) -> Vec:
    x = next_number(bot)
    y = next_number(bot)
    return Vec(x, y, next_number(bot))


def _next_step(bot: Bot) -> Step:
    direction = _next_vec(bot)
    facing = _next_vec(bot)
    jump = _next_truth(bot)
    sprint = _next_truth(bot)
    is_blocked = _next_truth(bot)
    shoots_switch = _next_truth(bot)
    return Step(direction, facing, jump, sprint, is_blocked, shoots_switch, _next_vec(bot))


def _next_find(bot: Bot) -> Find:
    is_found = _next_truth(bot)
    return Find(is_found, _next_vec(bot))


def _sum_of(point: Vec) -> float:
    return point.x + 2 * point.y + 3 * point.z


def is_line_free(bot: Bot, start: Vec, stop: Vec) -> bool:
    expect(bot, _sum_of(start) + 2 * _sum_of(stop))
    return _next_truth(bot)


def path_length(bot: Bot, goal: int, position: Vec) -> float:
    expect(bot, goal + _sum_of(position))
    return next_number(bot)


def way_to(bot: Bot, goal: int, position: Vec) -> Step:
    expect(bot, goal - _sum_of(position))
    return _next_step(bot)


def way_along(bot: Bot, heading: Vec) -> Step:
    expect(bot, _sum_of(heading))
    return _next_step(bot)


def waypoint(bot: Bot, goal: int, position: Vec, reach: float) -> Vec:
    expect(bot, goal + _sum_of(position) + reach)
    return _next_vec(bot)


def random_place(bot: Bot) -> Find:
    expect(bot, -1.0)
    return _next_find(bot)


def cover_from(bot: Bot, danger: Vec) -> Find:
    expect(bot, _sum_of(danger))
    return _next_find(bot)


def random_number(bot: Bot) -> float:
    expect(bot, -2.0)
    return next_number(bot)


def first_stretch(bot: Bot, goal: int, position: Vec) -> Stretch:
    expect(bot, goal + 2 * _sum_of(position))
    ahead = _next_vec(bot)
    return Stretch(ahead, _next_vec(bot))


def free_share(bot: Bot, start: Vec, stop: Vec) -> float:
    expect(bot, _sum_of(start) - _sum_of(stop))
    return next_number(bot)


def read_map(bot: Bot) -> None:
    while _next_truth(bot):
        item_class = _next_whole(bot)
        position = _next_vec(bot)
        playing.add_item(bot, item_class, position, _next_whole(bot))
        if not _next_truth(bot):
            bot.routes.graph.landmarks[bot.item_count - 1].node = NOWHERE
    if _next_truth(bot):
        stand = _next_vec(bot)
        playing.add_flags(bot, stand, _next_vec(bot))
    while _next_truth(bot):
        playing.add_place(bot, _next_vec(bot))
    names = _next_whole(bot)
    for name in range(names):
        bot.named[name] = _next_whole(bot)


def _read_body(bot: Bot) -> None:
    body, inventory = bot.percept.body, bot.percept.inventory
    body.position = _next_vec(bot)
    body.velocity = _next_vec(bot)
    body.look = _next_vec(bot)
    body.on_ground = _next_truth(bot)
    body.jump_held = _next_truth(bot)
    body.crouched = _next_truth(bot)
    body.water_level = _next_whole(bot)
    inventory.health = _next_whole(bot)
    inventory.armour = _next_whole(bot)
    inventory.light_armour = _next_whole(bot)
    inventory.weapon = _next_whole(bot)
    inventory.owned = _next_whole(bot)
    inventory.powered = _next_whole(bot)
    while _next_truth(bot):
        weapon = _next_whole(bot)
        inventory.ammo[weapon] = _next_whole(bot)
        inventory.spent[weapon] = _next_whole(bot)


def _next_report(bot: Bot) -> MateReport:
    is_sent = _next_truth(bot)
    time = _next_whole(bot)
    position = _next_vec(bot)
    enemy = _next_whole(bot)
    enemy_position = _next_vec(bot)
    claim = _next_whole(bot)
    item = _next_whole(bot)
    return MateReport(is_sent, time, position, enemy, enemy_position, claim, item, _next_whole(bot))


def _read_player(bot: Bot, index: int) -> None:
    player = bot.game.players[index]
    player.team = _next_whole(bot)
    player.is_alive = _next_truth(bot)
    player.position = _next_vec(bot)
    player.velocity = _next_vec(bot)
    player.look = _next_vec(bot)
    player.weapon = _next_whole(bot)
    player.is_audible = _next_truth(bot)
    player.is_crouched = _next_truth(bot)
    player.is_invisible = _next_truth(bot)
    player.is_shielded = _next_truth(bot)
    player.health = _next_whole(bot)
    player.armour = _next_whole(bot)
    player.whereabouts = _next_whole(bot)
    if bot.talks:
        player.report = _next_report(bot)


def _read_things(bot: Bot) -> None:
    """The items that have changed, the missiles and the flags."""
    game = bot.game
    while _next_truth(bot):
        item = game.items[_next_whole(bot)]
        item.position = _next_vec(bot)
        item.is_there = _next_truth(bot)
        item.is_touched = _next_truth(bot)
    game.missile_count = 0
    while _next_truth(bot):
        missile = game.missiles[game.missile_count]
        missile.weapon = _next_whole(bot)
        missile.launched_at = _next_whole(bot)
        missile.position = _next_vec(bot)
        missile.velocity = _next_vec(bot)
        game.missile_count += 1
    for team in range(2 if bot.rules.has_flags else 0):
        flag = game.flags[team]
        flag.state = FlagState(_next_whole(bot))
        flag.changed_at = _next_whole(bot)
        flag.carrier = _next_whole(bot)
        flag.position = _next_vec(bot)


def _read_game(bot: Bot) -> None:
    game = bot.game
    game.player_count = _next_whole(bot)
    game.own_index = _next_whole(bot)
    for index in range(game.player_count):
        _read_player(bot, index)
    _read_things(bot)
    game.hurt_at = _next_whole(bot)
    game.hurt_from = _next_vec(bot)
    game.damage_dealt = _next_whole(bot)
    game.lead = _next_whole(bot)
    game.left_ms = _next_whole(bot)
    game.is_at_brink = _next_truth(bot)


def replay_tick(bot: Bot) -> Controls:
    time = _next_whole(bot)
    _read_body(bot)
    if _next_truth(bot):
        _read_game(bot)
    return playing.tick(bot, time)


def compare(bot: Bot, controls: Controls) -> bool:
    """Compare the controls with the simulator's command, and say whether it gave one."""
    if not _next_truth(bot):
        return False
    command = keys_for(controls)
    expect(bot, command.look.x)
    expect(bot, command.look.y)
    expect(bot, command.look.z)
    expect(bot, command.forward)
    expect(bot, command.right)
    expect(bot, command.up)
    expect(bot, command.weapon)
    expect(bot, 1.0 if command.fire else 0.0)
    expect(bot, 1.0 if command.sprint else 0.0)
    expect(bot, 1.0 if command.reload else 0.0)
    return True


def replay_match(bot: Bot) -> int:
    """Play a recorded match up to the first difference, and count its commands."""
    commands = 0
    read_map(bot)
    while not has_failed(bot) and _next_truth(bot):
        controls = replay_tick(bot)
        if not has_failed(bot) and compare(bot, controls):
            commands += 1
    return commands


GIVEN = (next_number, expect, has_failed)  # by each language's template
ANSWERS = (
    is_line_free,
    path_length,
    way_to,
    way_along,
    waypoint,
    random_place,
    cover_from,
    random_number,
    first_stretch,
    free_share,
)
