"""From a corpus to a saved Space, and from a saved Space to its update."""
