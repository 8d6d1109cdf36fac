"""Terminology: glossaries, dictionaries as files, and checks of a memory against its terms."""
