"""The stages that come before a method learns: reading, linking and checking resources."""
