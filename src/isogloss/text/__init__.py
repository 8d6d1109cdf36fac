"""From bytes to words: opening files, folding and tokenising."""
