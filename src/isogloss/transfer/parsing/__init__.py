"""Dependency parsing across languages (Søgaard et al. 2015, section 3.3)."""
