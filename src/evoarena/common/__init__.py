"""What every layer shares: errors, reading users' files, and the cache folder."""
