"""Inverted indexing: a word is the concepts whose documents use it."""
