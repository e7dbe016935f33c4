"""Making a level ready to play on."""

from collections.abc import Callable

from evoarena.sim.engine.building import CompiledMap, compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import Level
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.derived_hearing import derived_table
from evoarena.sim.match.firing_range import weapon_worths
from evoarena.sim.navigation.baking import Navigation, bake
from evoarena.sim.rules import Rules


def bake_map(
    level: Level, rules: Rules, mode: Mode, find_ways: Callable[[CompiledMap], Navigation] = bake
) -> BakedMap:
    """Compile the level, find the ways through it, what each weapon is worth, and where sound gets."""
    compiled_map = compile_map(level, rules, mode)
    navigation = find_ways(compiled_map)
    derived = derived_table(compiled_map, navigation.graph)
    return BakedMap(compiled_map, navigation, weapon_worths(compiled_map.rules, mode), derived)
