"""Past terms and translations, at hand for a new source."""
