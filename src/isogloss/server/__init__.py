"""Answers questions about a model over HTTP, or over the Model Context Protocol."""
