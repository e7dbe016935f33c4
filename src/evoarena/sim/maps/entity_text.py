"""The text in which Quake III maps list their entities: `{ "key" "value" ... }` for each."""

import re

from evoarena.sim.maps.checks import damaged
from evoarena.sim.maps.level import Entity
from evoarena.sim.maps.limits import MAX_ENTITIES, check_count

_TOKEN = re.compile(r'//[^\n]*|"[^"]*"|[{}"]|[^\s{}"]+')


def parse_entities(text: str, source: str) -> tuple[Entity, ...]:
    entities: list[Entity] = []
    words: list[str] | None = None  # None between entities
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token.startswith("//"):
            continue
        if token == "{" and words is None:
            words = []
        elif token == "}" and words is not None and len(words) % 2 == 0:
            entities.append(_entity(words))
            check_count(len(entities), MAX_ENTITIES, "entities", source)
            words = None
        elif token not in ("{", "}", '"') and words is not None:
            words.append(token.strip('"'))
        else:
            line = text.count("\n", 0, found.start()) + 1
            raise damaged(source, f"line {line} of its entities has an unexpected {token[:40]!r}")
    if words is not None:
        raise damaged(source, f"entity {len(entities)} has no closing brace")
    return tuple(entities)


def _entity(words: list[str]) -> Entity:
    keys = {key.lower(): value for key, value in zip(words[::2], words[1::2], strict=True)}
    return Entity(keys | {"classname": keys.get("classname", "").lower()})
