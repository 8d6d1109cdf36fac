"""Terms and their translations: link evidence and vectors, ranked together."""
