"""A classifier of documents that sees words through their vectors."""
