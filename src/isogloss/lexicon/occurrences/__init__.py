"""Any phrase's occurrences in linked text, and what they are translated as."""
