"""Playing OpenArena: our bots as its clients, its own bots, and servers that we start."""
