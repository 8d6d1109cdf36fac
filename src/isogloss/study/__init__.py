"""Studies: grids of methods and tasks, and their report."""
