"""Editing a map: the small changes that a designer would make, and writing them into its file."""
