"""Travel times and quickest ways on a map's graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.playtest_map import Indexes, Mask, PlaytestMap
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.navigation.graph import NOWHERE, LinkKind

_RESPAWNS = 0b0010, 0b1000  # the bits of `Spawn.uses` for red's and for blue's later lives


class Travel:
    """Seconds between the nodes of the graph, for a player who runs and never fights."""

    def __init__(self, playtest_map: PlaytestMap) -> None:
        graph = playtest_map.baked_map.navigation.graph
        self.positions, links = floats(as_numpy(graph.nodes)["position"]), as_numpy(graph.links)
        links = links[np.argsort(links["duration_ms"], kind="stable")]
        pairs = links["source"].astype(np.int64) * len(self.positions) + links["target"]
        self.links = links[np.unique(pairs, return_index=True)[1]]  # the quickest between each two nodes
        steps = self.positions[self.links["target"]] - self.positions[self.links["source"]]
        running = np.linalg.norm(steps, axis=1) / playtest_map.rules.movement.speed
        is_walk = self.links["kind"] == LinkKind.WALK
        self._seconds = np.maximum(np.where(is_walk, running, self.links["duration_ms"] / 1000), 1e-3)
        self._matrix, self._map = self.matrix(), playtest_map
        self.item_nodes = as_numpy(graph.landmarks)["node"].astype(np.intp)
        self.base_nodes = as_numpy(graph.places)["node"][: len(playtest_map.bases)].astype(np.intp)
        self.spawn_nodes = playtest_map.baked_map.navigation.spawn_nodes.astype(np.intp)

    def matrix(self, slowing: Floats | None = None) -> sparse.csr_array:
        """The links' seconds, each times the `slowing` of the node that it leads to."""
        seconds = self._seconds if slowing is None else self._seconds * slowing[self.links["target"]]
        ends = self.links["source"], self.links["target"]
        return sparse.csr_array((seconds, ends), (len(self.positions),) * 2)

    def times(self, sources: Indexes, is_closed: Mask | None = None) -> Floats:
        """The seconds from each source to each node. They are infinite where there is no way."""
        matrix = self._matrix if is_closed is None else self.matrix(np.where(is_closed, np.inf, 1.0))
        times = np.asarray(dijkstra(matrix, indices=np.maximum(sources, 0)))
        times[np.equal(sources, NOWHERE)] = np.inf
        return times

    def times_to(self, goals: Indexes) -> Floats:
        """The seconds from each node to the nearest of the goals."""
        return np.asarray(dijkstra(self._matrix.T, indices=goals, min_only=True))

    def way(self, start: int, goal: int, slowing: Floats | None = None) -> Indexes:
        """The nodes of the quickest way. It is only the goal if there is none."""
        matrix = self._matrix if slowing is None else self.matrix(slowing)
        previous, nodes = dijkstra(matrix, indices=start, return_predecessors=True)[1], [goal]
        while previous[nodes[-1]] >= 0:
            nodes.append(previous[nodes[-1]])
        return np.array(nodes[::-1], np.intp)

    def seconds_along(self, way: Indexes) -> float:
        return float(self._matrix[way[:-1], way[1:]].sum()) if len(way) > 1 else 0.0

    def nearest(self, seeds: Indexes) -> tuple[Indexes, Floats]:
        """For each node, which of the seeds is nearest on foot, and its seconds. Teleporters do not count."""
        is_near = np.isin(self.links["kind"], (LinkKind.WALK, LinkKind.SWIM))
        seconds, ends = np.where(is_near, 1, 8) * self._seconds, (self.links["source"], self.links["target"])
        seconds[self.links["kind"] == LinkKind.TELEPORT] = np.inf
        matrix = sparse.csr_array((seconds, ends), self._matrix.shape)
        times, _, sources = dijkstra(matrix, False, seeds, return_predecessors=True, min_only=True)
        order = np.argsort(seeds, kind="stable")
        owners = order[np.searchsorted(seeds[order], sources)]
        lost = self.positions[sources < 0, None]
        owners[sources < 0] = np.linalg.norm(lost - self.positions[seeds], axis=2).argmin(axis=1)
        return owners, times

    def spawns_of(self, team: int) -> Indexes:
        """The spawn points at which a team's players return. Without flags, that is all that have a node."""
        uses = as_numpy(self._map.baked_map.arena.spawns)["uses"]
        is_own = uses & _RESPAWNS[team] != 0 if self._map.has_flags else True
        return np.flatnonzero(is_own & (self.spawn_nodes != NOWHERE))

    def team_times(self, team: int) -> Floats:
        """The mean seconds to each node from those of a team's spawn points that lead there."""
        total, count = np.zeros(len(self.positions)), np.zeros(len(self.positions))
        for node in self.spawn_nodes[self.spawns_of(team)]:
            times = self.times(np.array([node]))[0]
            total, count = total + np.nan_to_num(times, posinf=0), count + np.isfinite(times)
        return np.where(count > 0, total / np.maximum(count, 1), np.inf)
