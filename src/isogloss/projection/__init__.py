"""Carrying labelled spans and inline tags from a text into its translation."""
