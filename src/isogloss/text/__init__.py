"""Language alone: sentences, tokens and their offsets, folding, lemmas and markup."""
