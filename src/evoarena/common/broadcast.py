"""Marking what is too costly to send to another machine with every job."""


class Broadcast:
    """It is pickled and sent once, and a worker keeps what it made of it."""

    @property
    def edition(self) -> int:
        """Changes whenever the object does, so that it is sent again."""
        return 0
