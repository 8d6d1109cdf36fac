"""Benchmarks: each figure beside its peer and its target, from one run."""
