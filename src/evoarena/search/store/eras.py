"""What scored a run's matches, and where in its history that changed."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from evoarena.common import fingerprints, plugins
from evoarena.common.release import release
from evoarena.search.store.records import json_bytes


@dataclass(frozen=True)
class Scorer:
    """All that decides a match's score and is not kept in the run: evoarena, plugins and a user's judge."""

    release: str
    plugins: dict[str, str]  # the hash of each one's file, by module
    plugin_code: dict[str, str] = field(default_factory=dict)  # likewise of all the code that each one uses
    judge: str = ""  # its hash, if it is a user's

    @classmethod
    def present(cls, judge: str = "") -> Self:
        files = {name: plugin.source for name, plugin in plugins.LOADED.items()}
        code = {name: fingerprints.of_code(*added.values()) for name, added in plugins.ADDED.items()}
        return cls(release(), files, code, judge)

    @classmethod
    def named_in(cls, versions: Mapping[str, str]) -> Self:
        """The scorer that last worked on a run, as far as its `versions` tell."""
        name, listed = versions.get("release", versions["evoarena"]), versions.get("plugins", "")
        if later := versions.get("resumed_with"):
            name, _, listed = later.rpartition("; ")[2].partition(" with the plugins ")
        return cls(name, dict(one.split("+") for one in listed.split(", ") if one))

    @property
    def has_users_code(self) -> bool:
        return bool(self.plugins or self.judge)

    @property
    def key(self) -> bytes:
        """Bytes that equal scorers share."""
        return json_bytes(asdict(self))

    def changes_since(self, earlier: Self) -> str:
        """A clause such as "the plugin marksman was edited", or "" if nothing has changed."""
        changes = list(self.plugin_changes_since(earlier))
        if self.judge != earlier.judge:
            changes.append("the judge has changed" if earlier.judge else "the judge may have changed")
        if self.release != earlier.release:
            changes.append(f"evoarena {self.release} has replaced {earlier.release}")
        return " and ".join(changes)

    def plugin_changes_since(self, earlier: Self) -> Iterator[str]:
        for name in sorted(self.plugins | earlier.plugins):
            code = self.plugin_code.get(name)
            if name not in self.plugins:
                yield f"the plugin {name} is missing"
            elif name not in earlier.plugins:
                yield f"the plugin {name} was added"
            elif self.plugins[name] != earlier.plugins[name] or earlier.plugin_code.get(name, code) != code:
                yield f"the plugin {name} was edited"


@dataclass(frozen=True)
class Era:
    """Generations in a row whose scores can be compared with each other, and with no others."""

    first: int  # the number of its first generation, which may be yet to come
    scorer: Scorer  # the last that played its matches, or was shown to play them alike
    cause: str = ""  # what had changed when it began, as a clause

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["first"], Scorer(**data["scorer"]), data["cause"])
