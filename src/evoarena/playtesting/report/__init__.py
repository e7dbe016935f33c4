"""The page of a playtest: its map, and the sentences and tables that point at it."""
