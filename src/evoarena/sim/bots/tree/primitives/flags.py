"""The functions for capture the flag. In other modes the flags and bases are absent."""

from evoarena.sim.bots.knowledge import carries_a_flag
from evoarena.sim.bots.mind import ABSENT, FIRST_FLAG, FIRST_PLACE, Mind
from evoarena.sim.bots.tree.definition import Base, Flag, Player, State, TeamType, primitives_of
from evoarena.sim.engine.rulebook import FlagState

primitive = primitives_of("flags")


@primitive("MINE", constant=True, says="its own")
def mine() -> TeamType:
    """The own team."""
    return 0


@primitive("ENEMY", constant=True, says="the enemy's")
def enemy() -> TeamType:
    """The other team."""
    return 1


@primitive("HOME", constant=True, says="at home")
def home() -> State:
    """On its stand."""
    return FlagState.HOME.value


@primitive("HELD", constant=True, says="being carried")
def held() -> State:
    """Being carried."""
    return FlagState.HELD.value


@primitive("DROPPED", constant=True, says="on the ground")
def dropped() -> State:
    """Lying where its carrier died."""
    return FlagState.DROPPED.value


@primitive("flag", says="{0} flag")
def flag(mind: Mind, team: TeamType) -> Flag:
    """A team's flag. If the bot does not know where it is, it is taken to be at the other team's base."""
    return FIRST_FLAG + (mind.percept.team + team) % 2 if mind.rules.has_flags else ABSENT


@primitive("teamFlagBase", says="{0} base")
def team_flag_base(mind: Mind, team: TeamType) -> Base:
    """The stand of a team's flag."""
    return FIRST_PLACE + (mind.percept.team + team) % 2 if mind.rules.has_flags else ABSENT


@primitive("doIhaveAflag", switch=True, says="it carries the flag|it carries no flag")
def do_i_have_a_flag(mind: Mind) -> float:
    """1 if the bot carries the enemy's flag."""
    return has_flag(mind, mind.percept.seat)


@primitive("hasFlag", switch=True, says="{0} carries a flag|{0} carries no flag")
def has_flag(mind: Mind, player: Player) -> float:
    """1 if the player carries a flag."""
    return 1.0 if carries_a_flag(mind, player) else 0.0


@primitive("isFlagInState", switch=True, says="{0} is {1}|{0} is not {1}")
def is_flag_in_state(mind: Mind, which: Flag, state: State) -> float:
    """1 if the flag is in that state, which the score board tells everyone."""
    return 1.0 if which != ABSENT and mind.percept.flags[which - FIRST_FLAG].state == state else 0.0
