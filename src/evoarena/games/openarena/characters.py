"""A tuned bot as the archive that the game loads. It names the game's own templates, and holds none."""

import io
import zipfile

from evoarena.sim.bots.game_bot import DECISIONS, GameBot

_MODEL = "beret"
_BLOCKS = 1, 4, 5  # the game works out the other skills from these
# The templates need a weight for everything. These are not tuned, and are as Beret has them.
_FIXED = {
    "w": {"GTW": 25, "GRW": 185, "PXW": 120},
    "i": {"PXW": 350, "TELW": 190, "MEDW": 50, "FLW": 40, "KAMW": 200, "IBW": 150, "PORW": 300, "SCW": 100}
    | {"GUW": 200, "DUBW": 100, "AMRW": 400, "REDCW": 200, "BLCW": 200, "FGW": 400},
}


def archive_of(bot: GameBot) -> bytes:
    """A tuned bot's archive, always in the same bytes. What it leaves out, such as aim, is the game's own."""
    stem = f"bots/evoarena_{bot.character.lower()}"
    listing = f"{{\nname {bot.character}\nmodel {_MODEL}\naifile {stem}_c.c\n}}\n"
    files = {
        f"scripts/evoarena_{bot.character.lower()}.bot": listing,
        f"botfiles/{stem}_c.c": _character(bot, stem),
        f"botfiles/{stem}_w.c": _weights(bot, "w"),
        f"botfiles/{stem}_i.c": _weights(bot, "i"),
        f"botfiles/{stem}_t.c": 'chat "silent"\n{\n}\n',
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return buffer.getvalue()


def _values_in(bot: GameBot, file: str) -> dict[str, float]:
    return {
        DECISIONS[name].symbol: value for name, value in bot.values.items() if DECISIONS[name].file == file
    }


def _character(bot: GameBot, stem: str) -> str:
    """The character file. The game reads no exponent, and takes a number without a point for another type."""
    texts = {"NAME": bot.character, "CHAT_NAME": "silent", "CHAT_FILE": f"{stem}_t.c"}
    texts |= {"WEAPONWEIGHTS": f"{stem}_w.c", "ITEMWEIGHTS": f"{stem}_i.c"}
    values = {name: f'"{text}"' for name, text in texts.items()}
    values |= {name: f"{value:.3f}" for name, value in _values_in(bot, "c").items()}
    block = "".join(f"CHARACTERISTIC_{name} {value}\n" for name, value in values.items())
    return '#include "chars.h"\n' + "".join(f"skill {level}\n{{\n{block}}}\n" for level in _BLOCKS)


def _weights(bot: GameBot, file: str) -> str:
    lines = "".join(
        f"#define {name} {value:.0f}\n" for name, value in (_FIXED[file] | _values_in(bot, file)).items()
    )
    return f'#include "inv.h"\n{lines}#include "fuz{file}.c"\n'
