"""The vectors and terms of several languages, saved together."""
