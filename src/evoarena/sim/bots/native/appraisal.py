"""Whether `native` feels fit for a fight."""

from evoarena.compiled.kernels import kernel
from evoarena.sim.bots.appraisal import is_looking_away, numbers, odds, stack
from evoarena.sim.bots.knowledge import has_ammunition
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.native.plan import Plan, Reason

_NUMBERS_WEIGHT = 0.2  # of edge, for each mate nearby and each further enemy in sight
_HOPELESS = -0.4  # the edge below which a bot retreats
_HEARTENED = 0.15  # of edge more that a bot needs to end a retreat than to stay in a fight


@kernel
def edge_over_enemy(mind: Mind, plan: Plan) -> float:
    """The odds of the fight, as the bot's confidence, an opening and the numbers change them."""
    opening = plan.tuning.opening_weight if is_looking_away(mind, mind.memory.enemy) else 0.0
    return odds(mind) + plan.tuning.confidence + opening + _NUMBERS_WEIGHT * numbers(mind)


@kernel
def weakness(mind: Mind, plan: Plan, is_retreating: bool) -> Reason:
    """Why the bot is unfit to fight its enemy; UNCHANGED if it is fit."""
    if not has_ammunition(mind):
        return Reason.OUT_OF_AMMUNITION
    if mind.rules.has_flags:  # giving way costs more than a life
        return Reason.UNCHANGED
    if stack(mind) < plan.tuning.attack_health:
        return Reason.LOW_ON_HEALTH
    if plan.edge < _HOPELESS + (_HEARTENED if is_retreating else 0.0):
        return Reason.OUTMATCHED
    return Reason.UNCHANGED
