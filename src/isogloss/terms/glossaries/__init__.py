"""Glossaries: extracted, read and written, reviewed, and checked against a memory."""
