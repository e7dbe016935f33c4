"""Snapshots of an environment, and copies that go on from where it is."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar

from evoarena.common.errors import InputError
from evoarena.envs.episodes import Episodes, SavedEpisodes
from evoarena.envs.game import copied
from evoarena.envs.spaces import Observed


@dataclass(frozen=True)
class EnvSnapshot:
    """An environment at one moment. It can be pickled, and restored any number of times."""

    episodes: SavedEpisodes = field(repr=False)
    attributes: dict[str, Any] = field(repr=False)


class Restorable:
    _CHANGING: ClassVar[tuple[str, ...]]  # the environment's own attributes that play changes
    _episodes: Episodes

    def _keep_arguments(self, **arguments: Any) -> None:
        self._arguments = copied(arguments)

    def snapshot(self) -> EnvSnapshot:
        """All that the future depends on, the seeds of later matches included."""
        saved = self._episodes.save()
        return EnvSnapshot(saved, deepcopy({name: getattr(self, name) for name in self._CHANGING}))

    def _go_back(self, snapshot: EnvSnapshot) -> Observed:
        if not isinstance(snapshot, EnvSnapshot) or tuple(snapshot.attributes) != self._CHANGING:
            raise InputError(f"Give what snapshot() of an {type(self).__name__} gave, not {snapshot!r:.80}.")
        observations = self._episodes.load(snapshot.episodes)
        vars(self).update(deepcopy(snapshot.attributes))
        return observations

    def __getstate__(self) -> tuple[dict[str, Any], EnvSnapshot | None]:
        """Copies of an environment that was never reset draw their own seeds."""
        return self._arguments, self.snapshot() if self._episodes.has_begun else None

    def __setstate__(self, state: tuple[dict[str, Any], EnvSnapshot | None]) -> None:
        arguments, snapshot = state
        type(self).__init__(self, **arguments)
        if snapshot:
            self._go_back(snapshot)
