"""A glossary and its files."""
