"""Collision, movement, weapons and items: the game without its players' minds."""
