"""Matches and runs as pages and plots."""
