"""One language's vectors: neighbours, subwords, word2vec files, and the vector of a text."""
