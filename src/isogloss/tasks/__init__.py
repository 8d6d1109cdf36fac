"""Evaluation tasks: each with its reader and its score."""
