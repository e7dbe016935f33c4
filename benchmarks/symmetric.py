"""Random flag maps whose two halves are exactly alike, as the text of a .map file."""

import math

import numpy as np

_HEIGHT = 256  # u
_THICKNESS = 32  # u, of the floor, the ceiling and the outer walls
_CLEARANCE = 72  # u around all that is placed, so that no player is shut in
_SUPPLIES = ["weapon_shotgun", "weapon_lightning", "weapon_rocketlauncher", "weapon_plasmagun", "item_health"]
_PRIZES = ["item_armor_body", "item_armor_combat", "item_health_mega", "weapon_railgun"]


def symmetric_map(seed, is_mirrored, degrees, shift):
    """Blue's half is red's, mirrored or after half a turn. The whole is then turned and shifted."""
    rng = np.random.default_rng(seed)
    half = np.array([rng.integers(44, 64), rng.integers(22, 36)]) * 16.0
    blocks, things = _red_half(rng, half)
    flip = np.array([-1, 1 if is_mirrored else -1])
    blocks += [(middle * flip, size, top) for middle, size, top in blocks]
    things += [
        (name.replace("red", "blue"), at * flip, 180 - yaw if is_mirrored else 180 + yaw)
        for name, at, yaw in things
    ]
    things.append((rng.choice(_PRIZES), np.zeros(2), 0))
    angle = math.radians(degrees)
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])

    def placed(point):
        return " ".join(f"{x:.4f}" for x in (*(point[:2] @ turn + shift), point[2]))

    boxes = [*_shell(half), *(((*(at - size), 0), (*(at + size), top)) for at, size, top in blocks)]
    lines = ["{", '"classname" "worldspawn"', *(_brush(*box, placed) for box in boxes), "}"]
    for name, at, yaw in things:
        keys = {"classname": name, "origin": placed(np.append(at, 24)), "angle": f"{(yaw + degrees) % 360:g}"}
        lines += ["{", *(f'"{key}" "{value}"' for key, value in keys.items()), "}"]
    return "\n".join(lines) + "\n"


def _red_half(rng, half):
    """Its blocks, each with its middle, half its size and its top; and its things, each with its yaw."""
    taken = [(np.zeros(2), np.zeros(2))]

    def free_place(size, nearest_x):
        for _ in range(10_000):
            low, high = -half + size + _CLEARANCE, (nearest_x - size[0], half[1] - size[1] - _CLEARANCE)
            at = np.round(rng.uniform(low, high) / 8) * 8
            if all((abs(at - other) > size + room + _CLEARANCE).any() for other, room in taken):
                taken.append((at, size))
                return at
        raise ValueError("the map is too crowded")

    back, point = -0.7 * half[0], np.zeros(2)
    things = [(name, free_place(point, back), 0) for name in ("team_CTF_redflag", *["team_CTF_redspawn"] * 2)]
    sizes = [rng.integers(2, 7, 2) * 16.0 for _ in range(rng.integers(0, 4))]
    blocks = [(free_place(size, -_CLEARANCE), size, rng.choice([32, _HEIGHT, _HEIGHT])) for size in sizes]
    supplies = rng.choice(_SUPPLIES, rng.integers(1, 4), replace=False)
    return blocks, things + [(name, free_place(point, -_CLEARANCE), 0) for name in supplies]


def _shell(half):
    """The floor, the ceiling and four walls, each as its lowest and its highest corner."""
    low, high = np.append(-half, 0), np.append(half, _HEIGHT)
    for axis in np.eye(3, dtype=bool):
        yield low - _THICKNESS, np.where(axis, low, high + _THICKNESS)
        yield np.where(axis, high, low - _THICKNESS), high + _THICKNESS


def _brush(low, high, placed):
    steps, faces = 64 * np.eye(3), []
    for axis in range(3):
        across, along = steps[(axis + 1) % 3], steps[(axis + 2) % 3]
        for corner, first, second in ((np.array(low), across, along), (np.array(high), along, across)):
            points = " ".join(f"( {placed(point)} )" for point in (corner, corner + first, corner + second))
            faces.append(f"{points} base/wall 0 0 0 1 1 0 0 0")
    return "\n".join(["{", *faces, "}"])
