"""Many matches that are played one decision at a time, with seats for a policy outside compiled code."""
