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
_DIGITS = 3


def skill_at(level: float) -> Skill:
    """The skill at a level from 0 to 1."""
    parts = {name: [getattr(one, name) for one in _RUNGS.values()] for name in Skill.model_fields}
    return Skill(
        **{
            name: round(float(np.interp(level, list(_RUNGS), rungs)), _DIGITS)
            for name, rungs in parts.items()
        }
    )
