"""Sentence vectors, trained to tell a piece of text's translation from similar pieces."""
