"""Plots, and the page for exploring a model."""
