"""Marking what is too costly to send to another machine with every job."""


class Broadcast:
    """An object that is sent to each cluster worker once, and that the worker then keeps."""

    @property
    def edition(self) -> int:
        """A value that changes whenever the object does, so that it is sent again."""
        return 0
