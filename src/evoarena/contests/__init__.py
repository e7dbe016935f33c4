"""Matches that users ask for: `play`, `compare`, `rank`, `verify`, `connect` and `bench`."""
