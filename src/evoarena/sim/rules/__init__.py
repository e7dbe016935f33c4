"""Rule sets: how players move, what weapons do and what items give, as data."""

from evoarena.sim.rules.loading import bundled_rules, load_rules, rules_from_json
from evoarena.sim.rules.schema import Rules

__all__ = ["Rules", "bundled_rules", "load_rules", "rules_from_json"]
