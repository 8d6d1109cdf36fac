"""Making parallel text out of what is not yet paired."""
