"""Analogies within and across languages: a is to a* as b is to b*."""
