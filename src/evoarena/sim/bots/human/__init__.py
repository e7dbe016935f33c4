"""`human`: `native`'s state machine, played by a person who is drawn anew for each seat of each match."""
