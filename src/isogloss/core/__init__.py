"""Errors, messages, settings, progress, executors and compiling kernels."""
