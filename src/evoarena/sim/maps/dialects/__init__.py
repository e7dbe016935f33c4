"""Dialects: what a game's maps mean, in Quake III's terms. Each TOML file in this folder is one."""
