"""Finding the node that a pad or a teleporter leads to."""

from evoarena.sim.maps.classnames import TARGET
from evoarena.sim.maps.mesh.names import target_owner, words_of
from evoarena.sim.maps.mesh.roles import Roles
from evoarena.sim.maps.mesh.scene import SceneNode

Words = tuple[str, ...]


class Targets:
    """Finds a node's target.

    Copies of a prefab repeat its names, so the nearest in the tree of nodes wins.
    """

    def __init__(self, roles: Roles) -> None:
        self._by_name: dict[tuple[str, SceneNode | None], SceneNode] = {}
        self._by_owner: dict[tuple[Words, SceneNode | None], SceneNode] = {}
        wanted = {node.keys["target"].lower() for node in roles.classes if "target" in node.keys}
        for node in roles.nodes:
            for name in wanted & {node.name.lower(), node.keys.get("targetname", "").lower()}:
                for scope in _scopes(node):
                    self._by_name.setdefault((name, scope), node)
            if roles.classes.get(node) == TARGET and (owner := target_owner(node.name)) is not None:
                for scope in _scopes(node) if owner else [node.parent]:
                    self._by_owner.setdefault((owner, scope), node)

    def of(self, node: SceneNode) -> SceneNode | None:
        if name := node.keys.get("target", "").lower():
            found = [self._by_name.get((name, scope)) for scope in _scopes(node)]
        else:
            found = [self._by_owner.get(((), node))]
            found += [self._by_owner.get((words_of(node.name), scope)) for scope in _scopes(node)]
            found += [self._by_owner.get(((), node.parent))]
        return next((target for target in found if target and target is not node), None)


def _scopes(node: SceneNode) -> list[SceneNode | None]:
    """Ever wider parts of the scene. None is all of it."""
    return [*node.lineage(), None]
