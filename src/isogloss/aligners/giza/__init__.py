"""The IBM models and the HMM, trained one after another as GIZA++ trains them."""
