"""One offline page for looking around a model."""
