"""A policy written in Python meets a bot.

    python examples/policy.py [BOT]

BOT is `hunter` unless you name another: a bot file, or the folder of a run, for its champion.
"""

import sys

from evoarena.envs import OBSERVATION, Move, Turn, compare

HEALTH, ARMOUR, WEAPON = (OBSERVATION[f"items[{kind}].known"] for kind in range(3))


def policy(seen):
    """Collect things all the time, and shoot at whoever is in sight on the way."""
    if seen[OBSERVATION["health"]] < 0.3 and seen[HEALTH]:
        move = Move.TO_HEALTH
    elif seen[ARMOUR]:
        move = Move.TO_ARMOUR
    else:
        move = Move.TO_WEAPON if seen[WEAPON] else Move.WANDER
    is_near = seen[OBSERVATION["enemies[0].place.known"]] and seen[OBSERVATION["enemies[0].age"]] < 0.1
    aim, fire, jump, weapon = is_near, seen[OBSERVATION["enemies[0].seen"]], 0, 0
    return move, Turn.NONE, aim, fire, jump, weapon


if __name__ == "__main__":
    opponent = sys.argv[1] if len(sys.argv) > 1 else "hunter"
    result = compare(policy, opponent, matches=40)
    print(f"Against {opponent}: {result.wins} won, {result.draws} drawn, {result.losses} lost.")
    print(f"The score is {result.score:.2f} (95%: {result.low:.2f} to {result.high:.2f}).")
