"""What lies on disk: stored folders, atomic writes, the cache, checkpoints and locks."""
