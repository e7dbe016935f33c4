"""Small editor files, for tests that need more exact shapes than a sketch has."""

from maps.editor_support import box, entity, world


def thing(classname, x, y=64, z=24, **keys):
    return entity(classname, origin=f"{x} {y} {z}", **keys)


def block(classname, low, high, **keys):
    return entity(
        classname, box(low, high, "common/trigger" if "trigger" in classname else "base/wall"), **keys
    )


def slab(west, east, low=-16, high=0):
    """Across the whole lane."""
    return (west, 0, low), (east, 128, high)


def lane(*things, floors=((0, 1024),), solids=(), spawns=(64, 160)):
    """A walled lane along x, 128 units wide and without a roof, with spawn points at its west end."""
    walls = [((-16, y, -512), (1040, y + 16, 1024)) for y in (-16, 128)]
    walls += [slab(x, x + 16, -512, 1024) for x in (-16, 1024)]
    shapes = [*walls, *(slab(*floor) for floor in floors), *solids]
    starts = (thing("info_player_deathmatch", x) for x in spawns)
    return "".join([world(*(box(*shape) for shape in shapes)), *starts, *things])
