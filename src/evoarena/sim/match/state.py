"""The record that holds all of a match: the world, and each seat's mind."""

import enum
from typing import Annotated

from evoarena.compiled.records import SHARED, Array, Record
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.dodging.steering import Steering
from evoarena.sim.bots.human.traits import Traits
from evoarena.sim.bots.mind import DECISION_MS, MateReport, Mind
from evoarena.sim.bots.native.parameters import MAX_REPORT_DELAY
from evoarena.sim.bots.native.plan import Plan
from evoarena.sim.bots.rule_list.interpreter import RuleTable
from evoarena.sim.bots.tree.interpreter import Step
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.rulebook import MAX_MOVERS, MAX_PLAYERS
from evoarena.sim.engine.sight import Blocker
from evoarena.sim.engine.world import World
from evoarena.sim.match.audibility import Acoustics
from evoarena.sim.navigation.sightlines import Sightlines

STUCK_DECISIONS = 20  # two seconds
MOST_UNCONFIRMED = 10  # commands on their way to a real game
REPORTS_KEPT = round(1000 * MAX_REPORT_DELAY) // DECISION_MS + 1


class Brain(enum.IntEnum):
    OUTSIDE = 0  # the seat takes its commands from Python
    HUNTER = 1
    TREE = 2
    NATIVE = 3
    RULE_LIST = 4


class Sighting(Record):
    """One seat's view of another."""

    first_in_view: int
    last_in_view: int
    blocker: Blocker


class Seat(Record):
    brain: Brain
    steps: Array[Step]
    rule_table: Annotated[RuleTable, SHARED]
    steering: Steering
    starts_at: int  # ms into the match, until which the bot stands still
    is_awake: bool  # it has made a decision in this life
    sightings: Annotated[Array[Sighting], MAX_PLAYERS]
    flag_sightings: Annotated[Array[Sighting], 2]
    trail: Annotated[Array[Vec], STUCK_DECISIONS]
    step_ends: int  # ms until which its last footstep is heard
    earshot: float  # u within which its sounds can be heard at this decision
    travelling_for: int  # decisions
    mind: Mind
    plan: Plan  # of a native brain
    is_human: bool  # a native brain that is played by a person with these traits
    traits: Traits
    communicates: bool
    report_delay_ms: int  # in whole decisions
    reports: Annotated[Array[MateReport], REPORTS_KEPT]  # that it has sent


class SeenMover(Record):
    is_seen: bool
    offset: Vec
    velocity: Vec


class ServerView(Record):
    """What a real game has told one seat, beyond what is written into the world."""

    is_on: bool
    seat: int
    on_ground: bool
    unconfirmed: Annotated[Array[Command], MOST_UNCONFIRMED]
    unconfirmed_count: int
    movers: Annotated[Array[SeenMover], MAX_MOVERS]
    has_rays: bool  # it fills the percept's itself


class MatchState(Record):
    world: World
    sightlines: Annotated[Sightlines, SHARED]
    acoustics: Acoustics
    seed: int
    ends_at: int  # ms
    score_limit: int  # 0 for none
    has_started: bool
    seats: Array[Seat]
    server_view: ServerView
