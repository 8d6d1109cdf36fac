"""The vectors of several languages: queries, saving, import and export."""
