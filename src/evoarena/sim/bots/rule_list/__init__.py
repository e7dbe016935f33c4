"""Rule lists: bots that are written in plain words. They act through the same code as `native`."""
