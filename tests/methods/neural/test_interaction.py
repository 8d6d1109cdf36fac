import numpy as np
from scipy import sparse

from isogloss.aligners.links import listed_links
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.methods.neural.interaction import add_shared, interaction_matrix, link_counts


def test_links_are_counted_by_word_and_rare_words_are_left_out():
    first = Sentences(np.array([0, 1, 1, 0, 2]), np.array([0, 2, 2, 5]))
    second = Sentences(np.array([1, 0, 1, 0, 0]), np.array([0, 2, 2, 5]))
    links = listed_links([[(0, 0), (1, 1)], [], [(0, 0), (1, 0), (2, 2)]])
    counts = link_counts(Bitext(("en", "sv"), first, second), links, (2, 2))
    assert counts.toarray().tolist() == [[0, 2], [1, 1]]


def test_shares_of_a_lone_pair_and_an_unlinked_word_are_the_exact_inverse():
    counts = np.array([[0, 7, 0], [7, 0, 0], [0, 0, 0]], float)
    laplacian = np.diag(counts.sum(axis=1)) - counts
    exact = np.linalg.inv(np.eye(3) + laplacian)
    np.testing.assert_allclose(
        interaction_matrix(sparse.csr_array(counts)).toarray(), exact, rtol=1e-6
    )


def test_a_step_is_divided_among_a_word_and_its_partners():
    interaction = interaction_matrix(
        sparse.csr_array(np.array([[0, 5, 1], [5, 0, 0], [1, 0, 0]], float))
    )
    vectors = np.zeros((3, 2), np.float32)
    add_shared(vectors, interaction, np.array([0]), np.array([[12, -24]], np.float32))
    np.testing.assert_allclose(vectors, [[6, -12], [5, -10], [1, -2]], rtol=1e-6)
