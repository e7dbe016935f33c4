"""Drawing one person from the spread."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import doubled
from evoarena.compiled.rng import Rng, either_way
from evoarena.sim.bots.human.traits import Traits
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.skill import Reflexes
from evoarena.sim.engine.rulebook import ItemKind


@kernel
def _factor(rng: Rng, middle: float, deviation: float) -> float:
    """A factor whose doublings have a bell-shaped spread that ends at three deviations."""
    return doubled(middle + deviation * (either_way(rng) + either_way(rng) + either_way(rng)))


@kernel
def _draw_skill(mind: Mind, traits: Traits) -> None:
    """A player who aims worse also reacts more slowly. The seat's own skill is the middle of the spread."""
    usual, clumsiness = mind.reflexes, _factor(mind.memory.rng, 0.0, traits.skill_spread)
    unsteadiness = usual.unsteadiness * traits.aim_error * clumsiness
    reaction_ms = int(usual.reaction_ms * clumsiness)
    mind.reflexes = Reflexes(
        unsteadiness,
        traits.lead_error,
        reaction_ms,
        usual.turn_cos,
        usual.turn_sin,
        usual.view_cos,
        usual.forgetfulness,
    )


@kernel
def _draw_tastes(mind: Mind, traits: Traits) -> None:
    rng, quirks, spread = mind.memory.rng, mind.quirks, traits.taste_spread
    for weapon in range(len(mind.rules.weapons)):
        quirks.liking[weapon] = _factor(rng, 0.0, spread) - 1.0
    quirks.greed[ItemKind.HEALTH] = _factor(rng, traits.wants_health, spread) - 1.0
    quirks.greed[ItemKind.ARMOUR] = _factor(rng, traits.wants_armour, spread) - 1.0
    quirks.greed[ItemKind.AMMO] = _factor(rng, traits.wants_ammo, spread) - 1.0
    quirks.greed[ItemKind.POWERUP] = _factor(rng, traits.wants_powerups, spread) - 1.0
    quirks.hoarding, quirks.forgetfulness = traits.hoarding, traits.forgetfulness
    quirks.reluctance, quirks.action_seeking = traits.reluctance, traits.action_seeking
    quirks.gathering_ms = int(1000 * traits.gathering_time * _factor(rng, 0.0, spread))


@kernel
def draw_person(mind: Mind, traits: Traits) -> None:
    """Give a mind its own skill, tastes and care, from its seat's random numbers."""
    _draw_skill(mind, traits)
    _draw_tastes(mind, traits)
    carelessness = _factor(mind.memory.rng, 0.0, traits.care_spread)
    mind.quirks.slip_rate = traits.slip_rate * carelessness
    mind.quirks.misjudged_leaps = traits.misjudged_leaps * carelessness
    mind.quirks.are_drawn = True
