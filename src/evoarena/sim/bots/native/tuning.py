"""The 40 parameters of `native`, in the order of the genes. Files, `show` and the docs derive from this.

The defaults come from reasoning about good play, not from any search. No parameter reaches aim, reaction,
speed or damage: the motor and the engine never see this record.
"""

from typing import Annotated, NamedTuple

from evoarena.compiled.records import Record


class Parameter(NamedTuple):
    default: float
    low: float
    high: float
    unit: str
    meaning: str


U = "units"
S = "s"
POINTS = "points"  # of health or armour
CHANCE = "chance"
RATE = "a second"
POWER = "power"  # of a weapon, where the best on the map has 1
EDGE = "edge"  # over an enemy, from -1 to 1


class Tuning(Record):
    # For the team.
    help_weapon_power: Annotated[
        float, Parameter(0.5, 0, 1, POWER, "The weapon that it needs before it runs to help a mate.")
    ]
    help_distance: Annotated[
        float, Parameter(1200, 0, 3000, U, "The farthest mate in a fight that it runs to help.")
    ]
    follow_distance: Annotated[
        float, Parameter(1000, 0, 3000, U, "The farthest mate that it follows when it needs nothing much.")
    ]
    share_distance: Annotated[
        float, Parameter(400, 0, 1500, U, "It leaves an item to a needier mate who is this near to the item.")
    ]
    share_health_gap: Annotated[
        float, Parameter(25, 0, 150, POINTS, "It leaves health to a mate who has at least this much less.")
    ]

    # For the team and itself.
    confidence: Annotated[
        float, Parameter(0, -0.6, 0.6, EDGE, "How much it trusts its own skill when it sizes up a fight.")
    ]
    good_weapon: Annotated[
        float, Parameter(0.6, 0, 1, POWER, "With a weaker weapon it fetches a better one and does not hunt.")
    ]
    attack_health: Annotated[
        float, Parameter(50, 0, 200, POINTS, "The health and armour that it needs to attack, not retreat.")
    ]
    hunt_time: Annotated[float, Parameter(5, 0, 15, S, "For how long it hunts before it gives up.")]
    attack_distance: Annotated[float, Parameter(2000, 200, 3000, U, "The farthest enemy that it attacks.")]
    target_loyalty: Annotated[
        float, Parameter(1.5, 1, 5, "times", "How much nearer another enemy must be to become its target.")
    ]
    retreat_detour: Annotated[
        float, Parameter(1200, 0, 3000, U, "The longest way to an item that it takes while retreating.")
    ]
    fight_back_chance: Annotated[
        float, Parameter(1, 0, 1, CHANCE, "That it shoots back, in each second of a retreat.")
    ]
    opening_weight: Annotated[
        float, Parameter(0.25, 0, 1, EDGE, "What it counts in its favour when the enemy is looking away.")
    ]
    charge_stop_rate: Annotated[
        float, Parameter(0.3, 0, 4, RATE, "How often it breaks off a charge, to shoot from where it is.")
    ]
    hold_rate: Annotated[
        float, Parameter(0.1, 0, 4, RATE, "How often it stops manoeuvring, to shoot from where it is.")
    ]
    dodge_chance: Annotated[
        float, Parameter(0.9, 0, 1, CHANCE, "That it steps out of the way of a missile that it sees coming.")
    ]
    close_in_distance: Annotated[
        float, Parameter(500, 0, 1500, U, "How far beyond its weapon's best range it starts to close in.")
    ]
    fight_item_worth: Annotated[
        float, Parameter(25, 0, 150, POINTS, "The least worth of a nearby item that it fetches in a fight.")
    ]
    strafe_chance: Annotated[
        float, Parameter(0.95, 0, 1, CHANCE, "That a move in a fight is sideways, not straight in or out.")
    ]
    tactical_distance: Annotated[
        float, Parameter(1000, 100, 2000, U, "Beyond this it keeps its distance, if its weapon reaches.")
    ]
    move_time: Annotated[float, Parameter(0.7, 0.2, 3, S, "The mean length of one move in a fight.")]
    jump_chance: Annotated[float, Parameter(0.1, 0, 1, CHANCE, "That a move in a fight begins with a jump.")]
    preferred_range: Annotated[
        float, Parameter(1, 0.2, 3, "times", "The distance that it fights at, over its weapon's best range.")
    ]
    aggression: Annotated[
        float, Parameter(0.3, -1, 2, "weight", "How hard it presses forward in a fight; more when stronger.")
    ]
    missile_liking: Annotated[
        float, Parameter(0, -1, 1, "weight", "How much it prefers missiles to weapons that hit at once.")
    ]

    # For itself.
    fear_distance: Annotated[
        float, Parameter(600, 0, 2000, U, "When unfit to fight, it shuns places this near to an enemy.")
    ]
    wander_rate: Annotated[
        float, Parameter(0.02, 0, 1, RATE, "How often it stops fetching, to wander in search of enemies.")
    ]
    charge_rate: Annotated[float, Parameter(0.3, 0, 4, RATE, "How often it charges a clearly weaker enemy.")]
    chase_rate: Annotated[float, Parameter(0.5, 0, 4, RATE, "How often it charges an enemy who backs away.")]
    hunt_pickup_gap: Annotated[
        float, Parameter(2, 0, 20, S, "How long after its last pickup it takes items along a hunt.")
    ]
    grab_distance: Annotated[
        float, Parameter(250, 0, 1000, U, "How far it goes out of its way for any item of use.")
    ]
    hunt_distance: Annotated[
        float, Parameter(1000, 0, 3000, U, "The farthest enemy out of sight that it hunts.")
    ]
    retreat_dodge_rate: Annotated[
        float, Parameter(0.7, 0, 4, RATE, "How often it sidesteps while it retreats in an enemy's sight.")
    ]
    falling_change_chance: Annotated[
        float, Parameter(0.2, 0, 1, CHANCE, "That it turns on another enemy in sight during a fall.")
    ]
    stake_out_distance: Annotated[
        float, Parameter(300, 0, 1500, U, "This near to a hidden enemy, it first lies in wait.")
    ]
    linger_time: Annotated[
        float, Parameter(0.3, 0, 3, S, "For how long it goes on shooting at an enemy who has left its sight.")
    ]
    charge_time: Annotated[float, Parameter(1.5, 0.2, 5, S, "The longest charge.")]
    watch_distance: Annotated[
        float, Parameter(300, 50, 1200, U, "How far off the point is that it watches while it lies in wait.")
    ]
    watch_time: Annotated[
        float, Parameter(1.2, 0.2, 3, S, "For how long it watches one point before it turns to another.")
    ]
