"""Searching a Space: for documents, and for the answers to analogies."""
