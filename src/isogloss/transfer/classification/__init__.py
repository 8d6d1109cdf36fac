"""Document classification across languages (Søgaard et al. 2015, section 3.1)."""
