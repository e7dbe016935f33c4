"""Whether the levels of `opponents` win their shares in other matches, and keep their order on other maps."""

import tempfile
from pathlib import Path

from tables import heading, row

import evoarena

BOTS = ["veteran", "native", Path(__file__).with_name("kadlec.bot")]
MAPS = ["duel", "foundry", *(f"openarena:{name}" for name in ("oa_dm1", "oa_dm4", "aggressor", "oa_shine"))]
WINS = 0.2, 0.5, 0.8


def main():
    heading("Levels of", *MAPS)
    for bot in BOTS:
        with tempfile.TemporaryDirectory() as folder:
            levels = evoarena.opponents(bot, map=MAPS[0], wins=WINS, out=folder)
            scores = (
                [evoarena.compare(one.file, "native", map=map, matches=matches).score for one in levels]
                for map, matches in zip(MAPS, [1000] + [200] * 5, strict=True)
            )
            row(Path(bot).stem, *(", ".join(f"{100 * x:.0f}" for x in one) for one in scores))


if __name__ == "__main__":
    main()
