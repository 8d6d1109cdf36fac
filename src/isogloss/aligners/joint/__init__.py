"""The default aligner: two hidden Markov models that are trained to agree."""
