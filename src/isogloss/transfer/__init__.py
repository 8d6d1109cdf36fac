"""Classifiers, taggers and parsers that learn in one language and serve another."""
