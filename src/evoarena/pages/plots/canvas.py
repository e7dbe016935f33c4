"""What all figures share: their look, and their form as files."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.figure import Figure

# Okabe and Ito's, which stay apart in the common kinds of colour blindness.
BLUE = "#0072b2"
RED = "#d55e00"
GREEN = "#009e73"
PINK = "#cc79a7"
ORANGE = "#e69f00"
SKY = "#56b4e9"
INK = "#1f2630"
GREY = "#7a8594"
PALE = "#dde2e9"
COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, SKY, INK)
DASHES = ("-", "--", ":", "-.")

PANEL = 4.4, 2.9  # inches
_MAKER = "evoarena report"

_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # a name may hold a dollar sign
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "svg.hashsalt": "evoarena",
    "svg.fonttype": "none",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # which are about as wide
}
_DOTS_AN_INCH = 200


@dataclass(frozen=True)
class Plot:
    name: str  # of its files
    caption: str
    svg: bytes
    png: bytes
    inches: float  # its width


@contextlib.contextmanager
def styled() -> Iterator[None]:
    """Apply our style in place of the user's for Matplotlib. Make and save figures inside this."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def finished(figure: Figure, name: str, caption: str) -> Plot:
    svg, png = io.BytesIO(), io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": _MAKER}, dpi=_DOTS_AN_INCH)
    figure.set_layout_engine("none")
    figure.savefig(png, format="png", dpi=_DOTS_AN_INCH, pil_kwargs={"compress_level": 3})
    return Plot(name, caption, svg.getvalue(), png.getvalue(), figure.get_figwidth())


def label(text: str, longest: int = 44) -> str:
    """A user's text, without the characters that XML forbids."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return text if len(text) <= longest else f"…{text[1 - longest :]}"
