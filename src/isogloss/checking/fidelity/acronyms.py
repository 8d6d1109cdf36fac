"""Acronyms that the other side spells out, which would else look like words without a partner."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.checking.fidelity.words import SURFACE, Words
from isogloss.core.arrays import owners_of, runs_at
from isogloss.mining.features import Features


def acronym_features(words: Words) -> Features:
    """Mark the acronyms that the other side has not copied, and the words that may spell them out.

    Such a word recurs opposite the acronym in other segments.
    """
    tokens, texts = words.sentences.tokens, owners_of(words.sentences.starts)
    others = (texts + words.segment_count) % len(words.texts)
    written = [token for text in words.written for token in text]
    abbreviates = words.surface[:, SURFACE.index("is_acronym")] > 0
    for place in np.flatnonzero(abbreviates).tolist():
        abbreviates[place] = written[place].removesuffix("s") not in words.texts[others[place]]

    shape = len(words.texts), tokens.max() + 1
    holds = csr_array((np.ones(len(tokens)), (texts, tokens)), shape).sign()
    cells = others[abbreviates], tokens[abbreviates]
    faces = csr_array((np.ones(abbreviates.sum()), cells), shape).sign()
    together = (faces.T @ holds).tocsr()
    entries, starts = runs_at(faces.indptr, texts)
    places, acronyms = owners_of(starts), faces.indices[entries]
    spells_out = np.zeros(len(tokens))
    if len(places):
        recurrence = (together[acronyms, tokens[places]] - 1) / faces.sum(axis=0)[acronyms]
        by_chance = holds.sum(axis=0)[tokens[places]] / words.segment_count
        np.maximum.at(spells_out, places, recurrence - by_chance)
    return {"abbreviates": abbreviates.astype(float), "spells_out": spells_out}
