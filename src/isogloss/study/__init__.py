"""Studies of many methods on many tasks; tables, plots and pages."""
