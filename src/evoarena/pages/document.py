"""What a report is made of, and its page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from evoarena.pages.frame import data_address, page

if TYPE_CHECKING:
    from evoarena.pages.plots.canvas import Plot  # Matplotlib is slow to import


@dataclass(frozen=True)
class Table:
    heading: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Section:
    """A section of a report. Its parts are shown in this order."""

    title: str
    text: str = ""
    points: Sequence[str] = ()
    table: Table | None = None
    plots: Sequence["Plot"] = ()
    code: str = ""
    folded: dict[str, str] = field(default_factory=dict)  # code that opens at a click on its title
    replay: dict[str, Any] | None = None


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    answer: str
    sections: Sequence[Section]

    @property
    def plots(self) -> Iterator["Plot"]:
        return (plot for section in self.sections for plot in section.plots)

    def html(self) -> str:
        pictures = {plot.name: data_address("image/svg+xml", plot.svg) for plot in self.plots}
        return page("report.html", title=self.title, document=self, pictures=pictures)
