"""Dictionaries from a model: link evidence and vectors, ranked together."""
