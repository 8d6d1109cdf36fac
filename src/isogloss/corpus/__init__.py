"""Reading corpora, and their encoded form on disk."""
