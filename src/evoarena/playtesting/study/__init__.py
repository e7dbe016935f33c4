"""How a map plays, whether or not it has a flaw. Each topic is a module with a `study`."""

from evoarena.playtesting.outcome import Insight, Topic
from evoarena.playtesting.study import (
    fights,
    flag_routes,
    item_control,
    item_routes,
    openings,
    pace,
    sides,
    weapons,
)
from evoarena.playtesting.study.matches import StudiedMatches
from evoarena.playtesting.study.reference import beside_openarena, with_range

HIGHLIGHTS = 5

_TOPICS = (
    pace,
    sides,
    flag_routes,
    openings,
    item_control,
    item_routes,
    fights,
    weapons,
)  # in the report's order


def topics_of(matches: StudiedMatches) -> list[Topic]:
    """Every topic that applies to the map, and then all their figures beside those of OpenArena's maps."""
    topics = [topic for module in _TOPICS if (topic := module.study(matches))]
    figures = {name: value for topic in topics for name, value in topic.figures.items()}
    compared = [
        Topic(
            one.title,
            [with_range(insight, figures, matches.map) for insight in one.insights],
            one.tables,
            one.figures,
        )
        for one in topics
    ]
    return [*compared, beside_openarena(figures, matches.map)]


def highlights_of(topics: list[Topic]) -> list[Insight]:
    """All insights by their weight. A topic's second counts for less, so that no topic takes over."""
    ranked = (
        (one.weight * 0.7**rank, one)
        for topic in topics
        for rank, one in enumerate(sorted(topic.insights, key=lambda one: -one.weight))
    )
    return [one for _, one in sorted(ranked, key=lambda pair: -pair[0])]
