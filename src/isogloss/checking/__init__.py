"""Telling a corpus's good pairs from its bad ones, with reasons."""
