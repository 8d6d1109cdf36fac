"""The block skip-gram kernel, and what the methods built on it share."""
