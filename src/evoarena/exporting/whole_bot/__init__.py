"""A whole bot as code: the simulator's own senses, memory, footwork and aim, around an exported brain.

`runtime/` joins the simulator's kernels to a game. `library` translates all of that into the terms of `code`,
and `spelling` writes those in a language.
"""
