"""The bots of a playtest that can serve as opponents on any map."""

from dataclasses import replace
from pathlib import Path

from evoarena.contests.bots import load_bot
from evoarena.playtesting.setup import finished_in
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.home import Home
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode

_MOST_STYLES = 4


def bots_of_playtest(folder: Path) -> list[Bot]:
    """Its strongest styles that get about and name no place, and a bundled bot, all at home there."""
    setup, outcome = finished_in(folder)
    options, (level, rules) = setup.request.options, setup.place
    playtest_map = options.playtest_map(level, rules)
    moving = sorted((one for one in outcome.elites if one.band("movement")), key=lambda one: -one.strength)
    styles = [replace(one.player.bot(playtest_map), name=one.name) for one in moving]
    bundled = load_bot("flag-runner" if options.mode is Mode.CTF else "veteran")
    team_size = 1 if options.mode is Mode.DEATHMATCH else options.players // 2
    home = Home(level.name, rules, options.mode, team_size, Skill(aim=options.aim), level)
    chosen = [bot for bot in styles if not bot.spots][:_MOST_STYLES]
    return [replace(bot, home=home, map=None) for bot in (*chosen, bundled)]
