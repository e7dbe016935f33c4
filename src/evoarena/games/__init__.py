"""Real games, as programs that we start and talk to."""
