"""Experiments from their files to their reports: `evolve`, `resume`, `sweep` and `report`."""
