"""LanguagePath-of-speech tagging across languages (Søgaard et al. 2015, section 3.2)."""
