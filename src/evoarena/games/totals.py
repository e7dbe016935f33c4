"""What a bot has done on a server."""

from dataclasses import dataclass

LONGEST_GAP_MS = 1000  # between two messages of the server, that counts as play


@dataclass
class ClientTotals:
    """A bot's frags, deaths and times since the count began, over all maps."""

    frags: int = 0
    deaths: int = 0
    played_ms: int = 0
    stuck_ms: int = 0
    commands: int = 0
    on_time: int = 0

    def add_time(self, gap_ms: int) -> None:
        self.played_ms += gap_ms if 0 < gap_ms <= LONGEST_GAP_MS else 0
