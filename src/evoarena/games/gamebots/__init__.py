"""A client of GameBots2004, for UT2004. It follows the written protocol, and has not met the real game."""
