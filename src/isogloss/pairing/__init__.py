"""Pairs the sentences of translated documents, with a lexicon learnt from those documents.

A bead is a run of sentences and the run that translates it, either of which may be empty.
"""
