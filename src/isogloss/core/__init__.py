"""Errors, settings, progress, the executor, versioned folders and kernel compilation."""
