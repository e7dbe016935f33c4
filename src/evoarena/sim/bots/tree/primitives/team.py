"""The senses for playing in a team."""

from evoarena.sim.bots.knowledge import closest_mate
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.tree.definition import Player, primitives_of

primitive = primitives_of("team")


@primitive("nearestMate", says="the nearest mate")
def nearest_mate(mind: Mind) -> Player:
    """The nearest living team-mate, by sight, sound or the team display."""
    return closest_mate(mind)


@primitive("role", (0, 1), says="it is among its team's last players|it is among its team's first players")
def role(mind: Mind) -> float:
    """The bot's place in its team, for the whole match: 0 for the first, evenly up to 1 for the last."""
    return mind.percept.rank / max(mind.percept.team_size - 1, 1)
