"""Finding the translated pairs in two piles of sentences or documents."""
