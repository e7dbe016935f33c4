"""Users' names and words, made fit to stand in code."""

import re
import unicodedata
from pathlib import PureWindowsPath

_LONGEST_STEM = 32


def is_plain(name: str) -> bool:
    """Whether it is an identifier in every target, and needs no escaping in a string."""
    return re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) is not None


def snake_case(name: str) -> str:
    """A name in snake case. The thesis's `doIhaveAflag` is the one whose capitals do not begin its words."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.replace("IhaveAflag", "_i_have_a_flag"))
    return "_".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def in_case(name: str, case: str) -> str:
    """A name in snake case, in the case `snake`, `upper`, `camel` or `pascal`."""
    if case in ("snake", "upper"):
        return name.upper() if case == "upper" else name
    joined = "".join(word.capitalize() for word in name.split("_"))
    return joined if case == "pascal" else joined[0].lower() + joined[1:]


def stem_of(bot_name: str) -> str:
    """What a bot's files and types are named after. Nothing else of its name is ever written."""
    own = re.split(r"(?<=[^+])\+(?=[^+])", bot_name)[0]  # without the bot whose dodger it borrows
    last = PureWindowsPath(own).name  # which splits at either slash
    letters = unicodedata.normalize("NFKD", re.sub(r"\.bot$", "", last, flags=re.IGNORECASE))
    stem = snake_case(letters.encode("ascii", "ignore").decode())[:_LONGEST_STEM].rstrip("_")
    return stem if stem[:1].isalpha() else f"bot_{stem}".rstrip("_")


def harmless(text: str) -> str:
    """One line of ASCII that cannot end a line comment or carry it on, not even by a trigraph of C."""
    plain = re.sub(r"[^ -\[\]-~]", " ", text.replace("°", " degrees"))
    return re.sub(r"\?+", "?", plain).rstrip()


class Namer:
    """Hands out names that differ in whichever case they are written."""

    def __init__(self, *taken: str) -> None:
        self._taken = {name.replace("_", "") for name in taken}

    def has(self, name: str) -> bool:
        return name.replace("_", "") in self._taken

    def fresh(self, wanted: str) -> str:
        name, count = wanted, 1
        while self.has(name):
            count += 1
            name = f"{wanted}_{count}"
        self._taken.add(name.replace("_", ""))
        return name
