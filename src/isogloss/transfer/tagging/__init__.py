"""A part-of-speech tagger that sees words through their vectors."""
