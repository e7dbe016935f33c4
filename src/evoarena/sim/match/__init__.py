"""A match as a pure function: `MatchSpec` in, `MatchResult` out."""
