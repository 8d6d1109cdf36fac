"""Gathers a corpus's link counts, multi-word terms and example sentences for its model."""
