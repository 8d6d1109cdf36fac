"""Training, alignment and evaluation as chains of stages."""
