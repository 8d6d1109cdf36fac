"""A dependency parser that sees words through their tags and vectors."""
