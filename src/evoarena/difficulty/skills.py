"""One scale of skill, from a beginner to an expert, along which every part of it improves."""

import numpy as np

from evoarena.sim.bots.skill import Skill

# Each rung's place on the scale, and its skill. Between two rungs, each part changes evenly.
_RUNGS = {
    0.0: Skill(aim=0, reaction=1.6, turn_rate=60, field_of_view=70, forgetfulness=0.9),
    0.2: Skill(aim=0.1, reaction=0.8, turn_rate=160, field_of_view=85, forgetfulness=0.65),
    0.6: Skill(forgetfulness=0.1),  # the usual skill, which leaves better levels some memory to gain
    1.0: Skill(aim=1, reaction=0.05, turn_rate=1440, field_of_view=160),
}


def skill_at(level: float, reaction_level: float | None = None) -> Skill:
    """The skill at a level from 0 to 1. Its reaction time may be that of another level."""
    parts = {name: _part_at(name, level) for name in Skill.model_fields}
    return Skill(
        **parts | {"reaction": _part_at("reaction", level if reaction_level is None else reaction_level)}
    )


def _part_at(name: str, level: float) -> float:
    value = np.interp(level, list(_RUNGS), [getattr(one, name) for one in _RUNGS.values()])
    return float(f"{value:.3g}")
