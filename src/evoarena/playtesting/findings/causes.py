"""What the causes of several kinds of finding are made of."""

import numpy as np

from evoarena.playtesting.hypotheses import Evidence
from evoarena.playtesting.outcome import Extent
from evoarena.playtesting.playtest_map import Mask, crowds, point_of, words
from evoarena.sim.maps.level import Point

SPOT = 64.0  # u; the radius that one item or spawn point is drawn with

_SHOTS_DRAWN = 24
_AROUND = 320.0  # u; shots from within this count as from one place


def shots_extent(evidence: Evidence, frags: Mask, centre: Point, radius: float) -> Extent:
    """A disc, and the lines from killer to victim of some of these frags."""
    lines = zip(evidence.log.origin[frags][:_SHOTS_DRAWN], evidence.log.place[frags], strict=False)
    return Extent([centre], radius, [[point_of(start), point_of(end)] for start, end in lines])


def usual_origin(evidence: Evidence, frags: Mask) -> str:
    """Where these frags are most often made, as in "near the railgun"."""
    spots = crowds(evidence.log.origin[frags], _AROUND, most=1)
    return evidence.map.places.where(spots[0]) if spots else "nowhere in particular"


def usual_weapon(evidence: Evidence, frags: Mask) -> str:
    names = evidence.map.weapon_names
    counts = np.bincount(evidence.log.cause[frags].astype(int), minlength=len(names))[: len(names)]
    return words(names[counts.argmax()])
