"""Files alone: one module reads and writes each format."""
