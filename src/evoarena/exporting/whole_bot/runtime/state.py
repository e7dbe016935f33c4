"""What a game tells an exported bot, and what that bot has beyond a simulated one's mind."""

from typing import Annotated

from evoarena.compiled.records import SHARED, Array, Record, Value
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.dodging.steering import Steering
from evoarena.sim.bots.mind import FIRST_PLACE, MateReport, Mind
from evoarena.sim.engine.rulebook import MAX_ITEMS, MAX_PLAYERS, FlagState
from evoarena.sim.engine.world import World
from evoarena.sim.match.state import Sighting
from evoarena.sim.navigation.graph import KIND_COUNT, Nearest

LONG_MS = 1 << 29  # stands for never, so that every time fits into 32 bits
MOST_MISSILES = 64
MOST_PLACES = 128  # the two flags' stands among them
COVER = FIRST_PLACE + MOST_PLACES  # the goal of a bot that hides
ANYWHERE = COVER + 1  # the goal at the end of a tour of the items


class PlayerState(Record):
    """A player as it truly is. The bot takes in only what it can see or hear."""

    team: int  # in a deathmatch, each player has its own
    is_alive: bool
    position: Vec  # of the soles
    velocity: Vec
    look: Vec  # a unit vector
    weapon: int  # in its hands
    is_audible: bool  # it is making a sound that reaches the bot
    is_crouched: bool
    is_invisible: bool
    is_shielded: bool  # by glass or a grate, which stops the bot's shots but not its sight
    health: int  # read only of a mate
    armour: int  # likewise
    whereabouts: int  # the item at which a team display shows this mate just now, or -1
    report: MateReport  # of a mate who talks: its own `report` of half a second ago


class ItemState(Record):
    """An item as it truly is."""

    position: Vec
    is_there: bool
    is_touched: bool  # the bot is passing through its place, and so need not look


class MissileState(Record):
    """An enemy's missile in flight."""

    weapon: int
    launched_at: int  # ms
    position: Vec
    velocity: Vec


class FlagStatus(Record):
    """A team's flag as it truly is."""

    state: FlagState
    changed_at: int  # ms, when that state began
    carrier: int  # a player, or -1
    position: Vec


class Game(Record):
    """What the game keeps up to date. All of it may stay as it starts, but for the players."""

    player_count: int
    own_index: int  # of the bot among the players; of its own entry, only the team is read
    players: Annotated[Array[PlayerState], MAX_PLAYERS]
    items: Annotated[Array[ItemState], MAX_ITEMS]  # in the order in which they were added
    missile_count: int
    missiles: Annotated[Array[MissileState], MOST_MISSILES]
    flags: Annotated[Array[FlagStatus], 2]  # by team
    hurt_at: int  # ms, when a player last hurt the bot
    hurt_from: Vec  # the direction toward that player
    damage_dealt: int  # by the bot to its enemies, in all
    lead: int  # its side's score, less the best other side's
    left_ms: int  # of the match
    is_at_brink: bool  # one step from a fall or a hazard, where it must not dodge


class Step(Value):
    """How to move for one tick."""

    direction: Vec  # no longer than 1
    facing: Vec  # the way to look if nothing else draws the eye; zero keeps the look
    jump: bool
    sprint: bool
    is_blocked: bool  # no way leads on
    shoots_switch: bool  # to open a door
    switch_point: Vec


class Find(Value):
    """A place, if one was found."""

    is_found: bool
    position: Vec


class Bot(Mind):
    """A whole bot."""

    game: Game
    named: Annotated[Array[int], MOST_PLACES]  # the thing that each name of the brain stands for
    item_count: int
    place_count: int
    has_started: bool
    is_awake: bool  # it has made a decision in this life
    decide_at: int
    sightings: Annotated[Array[Sighting], MAX_PLAYERS]
    nearest: Annotated[Array[Nearest], KIND_COUNT]
    ranked_at: Annotated[Array[int], KIND_COUNT]  # when each list of nearest items was made
    cover: Vec
    anywhere: Vec
    step: Step  # as the game last gave it
    steering: Steering
    report: MateReport  # for the game to pass on to its mates

    # These have no place in exported code. They are figures, or stand for the game's questions.
    has_rules: bool
    takes_cover: bool
    dodges: bool
    talks: bool
    strengths: Array[float]
    world: Annotated[World, SHARED]
