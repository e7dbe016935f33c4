"""The names of a map's places."""

import numpy as np
import pytest
from maps.editor_support import box, entity, world
from sandbox import FLAG_LEGEND, baked_map_of

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.place_names import Unnamed, names_for
from evoarena.sim.engine.rulebook import Mode


def places_of(text, mode=Mode.DEATHMATCH):
    return AnalysedMap(baked_map_of(text, mode=mode), 2).places


def positions(places):
    return {one.name: one.position[:2] for one in places.listed}


def test_like_items_are_told_apart_by_height_or_else_by_the_compass():
    named = positions(
        places_of("X = weapon_railgun\nS.R.....R.S\n...........\n..X.>1>2...\n.......2...\nB....M....a")
    )
    assert named["the west rocket launcher"] == (160, 288)
    assert named["the east rocket launcher"] == (544, 288)
    assert named["the mega health"] == (352, 32)
    assert named["the spawn point by the east rocket launcher"] == (672, 288)
    stacked = [Unnamed("railgun", np.array(at)) for at in ((0, 0, 128), (500, 0, 0))]
    assert names_for(stacked, []) == ["the upper railgun", "the lower railgun"]


def test_with_flags_a_place_belongs_to_a_side():
    named = positions(places_of(FLAG_LEGEND + "U.F.R....R....R.f.u\n" + "." * 19, Mode.CTF))
    launchers = [named[f"{whose} rocket launcher"][0] for whose in ("red's", "the middle", "blue's")]
    assert launchers == [288, 608, 928]


def test_pits_lava_and_teleporters_are_places_and_a_brink_is_beside_its_hazard():
    places = places_of("S..........S\n..__....!!..\n..__....!!..\nT..........t")
    named = positions(places)
    assert np.array(named["the pit"]) // 128 == pytest.approx([1, 0.5], abs=0.5)
    assert np.array(named["the lava"]) // 128 == pytest.approx([4, 0.5], abs=0.5)
    assert places.hazard_near((110, 128, 0)).name == "the pit"
    ((teleporter, end),) = places.leads_to.items()
    assert (teleporter.name, end[0]) == ("the teleporter", pytest.approx(736, abs=130))


def test_a_map_s_own_names_are_used_without_their_colours():
    things = entity("info_player_deathmatch", origin="64 64 24") + entity(
        "info_player_deathmatch", origin="1000 64 24"
    )
    things += entity("target_location", origin="1900 64 24", message="^1The Boiler  Room")
    places = places_of(world(box((0, 0, -16), (2048, 128, 0))) + things)
    assert places.where((1700, 64, 0)) == "near the Boiler Room"


@pytest.mark.parametrize("seed", range(20))
def test_names_differ_however_alike_the_places_are(seed):
    rng = np.random.default_rng(seed)
    places = [
        Unnamed(
            rng.choice(["pad", "pad 1", "PAD"]),
            rng.integers(0, 3, 3) * 100.0,
            rng.choice(["", "red"]),
            rng.choice(["", "by it"]),
        )
        for _ in range(rng.integers(1, 40))
    ]
    names = [name.casefold() for name in names_for(places, ["The Pad"])]
    assert len({"the pad", *names}) == len(places) + 1


@pytest.mark.openarena
@pytest.mark.parametrize(("name", "mode"), [("oa_dm1", Mode.DEATHMATCH), ("oa_ctf2", Mode.CTF)])
def test_on_a_real_map_every_item_has_a_place_with_a_name_of_its_own(name, mode):
    playtest_map = AnalysedMap(baked_map_of(f"openarena:{name}", mode=mode), 2)
    places = playtest_map.places
    assert len({one.name.casefold() for one in places.listed}) == len(places.listed)
    assert sorted(places.items) == list(range(len(playtest_map.items)))
    assert not any("_" in one.name for one in places.listed)
