"""Writing a bot for other engines: as code with a check of it, as data, and as a diagram.

`planning` turns a bot into a `Program`, which is in no language, and `writing` spells that as a folder of
`targets/` describes.
"""
