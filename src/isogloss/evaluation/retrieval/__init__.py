"""Search within and across languages: test collections, the index, and their measures."""
