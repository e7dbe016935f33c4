"""Sweeping many rays or boxes through a map in one compiled call, for whoever studies it."""

from dataclasses import astuple
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import usual_program
from evoarena.compiled.native import native
from evoarena.compiled.records import Array, Record, as_numpy, zeros
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import half_size
from evoarena.sim.engine.clipping import STOPS_PLAYERS, STOPS_SHOTS, BoxSweep
from evoarena.sim.engine.collision import trace_fixed, trace_map
from evoarena.sim.engine.shapes import Floats, set_floats

_PEA = Vec(0.4, 0.4, 0.4)  # half of a box that is too thick to slip through a seam


class Hits(NamedTuple):
    fraction: Floats  # of each sweep that is free: 1 if it meets nothing, and 0 if it starts inside something
    shape: NDArray[np.int64]  # that it meets, or NOBODY

    @property
    def is_clear(self) -> NDArray[np.bool_]:
        return np.equal(self.fraction, 1)


class _Probe(Record):
    start: Vec
    end: Vec
    fraction: float
    shape: int


class _Probes(Record):
    probes: Array[_Probe]
    half: Vec
    mask: int
    meets_movers: bool


def cast_rays(
    scene: Scene, starts: Floats, ends: Floats, mask: int = STOPS_SHOTS, meets_movers: bool = True
) -> Hits:
    """Rays between points, whose arrays broadcast."""
    half = _PEA if mask == STOPS_PLAYERS else ZERO  # the grid for rays lists no clips
    return _hits(scene, starts, ends, half, mask, meets_movers)


def escapes(scene: Scene, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
    """Which rays meet no fixed solid. As in Quake III, a bare ray can slip between two that touch."""
    starts, ends = np.broadcast_arrays(starts, ends)
    is_clear = _hits(scene, starts, ends, ZERO, STOPS_SHOTS, meets_movers=False).is_clear
    is_clear[is_clear] = _hits(scene, starts[is_clear], ends[is_clear], _PEA, STOPS_SHOTS, False).is_clear
    return is_clear


def sweep_players(scene: Scene, starts: Floats, ends: Floats, meets_movers: bool = True) -> Hits:
    """The moves of a standing player's soles between points."""
    half = half_size(scene.physics)
    up = np.array(astuple(half)) * (0, 0, 1)
    return _hits(scene, starts + up, ends + up, half, STOPS_PLAYERS, meets_movers)


def _hits(scene: Scene, starts: Floats, ends: Floats, half: Vec, mask: int, meets_movers: bool) -> Hits:
    starts, ends = np.broadcast_arrays(starts, ends)
    probes = zeros(_Probe, starts.size // 3)
    set_floats(probes["start"], starts.reshape(-1, 3))
    set_floats(probes["end"], ends.reshape(-1, 3))
    job = _Probes(probes=probes, half=half, mask=mask, meets_movers=meets_movers)
    native(_sweep_all)(scene, job)
    found = as_numpy(job.probes).reshape(starts.shape[:-1])
    return Hits(found["fraction"].copy(), found["shape"].copy())


@usual_program
def _sweep_all(scene: Scene, job: _Probes) -> None:
    for index in range(len(job.probes)):
        probe = job.probes[index]
        sweep = BoxSweep(probe.start, probe.end, job.half, job.mask)
        hit = trace_map(scene, sweep) if job.meets_movers else trace_fixed(scene.arena, sweep)
        probe.fraction, probe.shape = 0.0 if hit.stuck else hit.fraction, hit.shape
