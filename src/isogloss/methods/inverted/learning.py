"""Inverted indexing (Søgaard et al. 2015), its weighted form, and folding in a language."""

from dataclasses import replace

import numpy as np

from isogloss.core.arrays import Bools, Floats
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.documents import LinkedDocuments
from isogloss.methods.inverted.index import InvertedIndex, inverted_index, weigh
from isogloss.methods.inverted.products import BandedMatrix, by_panels
from isogloss.methods.inverted.settings import InvertedSettings, WeightedInvertedSettings
from isogloss.methods.inverted.stored import ConceptTable
from isogloss.methods.inverted.strongest import strongest_concepts
from isogloss.methods.inverted.svd import truncated_svd
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.store.parts import Arrays
from isogloss.vectors.embedding import Embedding

POWER_ITERATIONS = 2
# A rough basis blends in the minor directions, which tell rare words apart. It translates better.
WEIGHTED_POWER_ITERATIONS = 0


def learn(documents: LinkedDocuments, settings: InvertedSettings, run: Run) -> Space:
    return factorise(*index_documents(documents, settings, run), settings, run)


def index_documents(
    documents: LinkedDocuments, settings: InvertedSettings, run: Run
) -> tuple[InvertedIndex, list[str] | None]:
    """Build the index over the concepts that the method can use, and give their names."""
    kept = _usable_concepts(documents, settings)
    columns = np.where(kept, np.cumsum(kept) - 1, -1)
    index = inverted_index(documents, columns, int(kept.sum()), settings, run)
    names = documents.names and [documents.names[number] for number in np.flatnonzero(kept)]
    return index, names


def factorise(
    index: InvertedIndex, names: list[str] | None, settings: InvertedSettings, run: Run
) -> Space:
    """Take the left singular vectors as the words' vectors. The index is weighted in place."""
    iterations = POWER_ITERATIONS
    if isinstance(settings, WeightedInvertedSettings):
        iterations = WEIGHTED_POWER_ITERATIONS
        weigh(index)
    matrix = BandedMatrix(index.matrix, run)
    values, factors = truncated_svd(
        matrix, settings.dim, iterations=iterations, seed=settings.seed, run=run
    )
    if (rank := np.count_nonzero(values)) < settings.dim:
        log.warning(
            f"the index fills only %s of %s dimensions; lower {option('dim')}", rank, settings.dim
        )
    factors[:, :rank] /= values[:rank]
    parts = ConceptTable(names, factors, strongest_concepts(index)).as_parts() if names else {}
    embeddings = _embeddings(index, by_panels(matrix.times, factors, run))
    return Space(embeddings, parts=parts, guesses=isinstance(settings, WeightedInvertedSettings))


def fold_in(
    space: Space, documents: LinkedDocuments, settings: InvertedSettings, run: Run
) -> Space:
    """Add the documents' languages to a space, under the settings that it was trained with."""
    table = ConceptTable.of(space)
    known = {name: column for column, name in enumerate(table.names)}
    columns = np.array([known.get(name, -1) for name in documents.names or ()])
    for group in documents.groups:
        shared = np.count_nonzero(columns[group.concepts] >= 0)
        if not shared:
            raise IsoglossError(
                f"no {group.lang} document is on a concept of the model, such as {table.names[0]!r}"
            )
        log.info(
            "%s: documents on %s of the model's %s concepts; %s on other concepts are left out",
            group.lang,
            *(f"{count:,}" for count in (shared, len(known), len(group.concepts) - shared)),
        )
    index = inverted_index(documents, columns, len(known), settings, run)
    if isinstance(settings, WeightedInvertedSettings):
        weigh(index)
    vectors = by_panels(BandedMatrix(index.matrix, run).times, table.factors, run)
    table = replace(table, strongest=Arrays(table.strongest | strongest_concepts(index)))
    embeddings = [
        *(space[lang] for lang in space.languages),
        *_embeddings(index, vectors),
    ]
    return Space(
        embeddings, space.origin, {**space.parts, **table.as_parts()}, guesses=space.guesses
    )


def _usable_concepts(documents: LinkedDocuments, settings: InvertedSettings) -> Bools:
    languages, described = len(documents.vocabularies), documents.languages_per_concept()
    # A pair of parallel text has two languages, however many the corpus has.
    needs_all = documents.names is not None and not isinstance(settings, WeightedInvertedSettings)
    needed = languages if needs_all else min(languages, 2)
    kept = described >= needed
    if not kept.any():
        advice = "the languages must use the same concept names"
        if described.max() > 1:
            advice = (
                f"choose fewer with {option('langs', ...)}, or use "
                f"{option('method', 'inverted-weighted')}"
            )
        raise IsoglossError(f"no concept has documents in {needed} languages; {advice}")
    for lang in documents.vocabularies:
        if not any(kept[group.concepts].any() for group in documents.groups if group.lang == lang):
            raise IsoglossError(f"no {lang} document shares its concept with another language")
    log.info(
        "%s concepts; %s more are in fewer than %s languages and are left out",
        f"{np.count_nonzero(kept):,}",
        f"{np.count_nonzero(described[~kept]):,}",
        needed,
    )
    return kept


def _embeddings(index: InvertedIndex, vectors: Floats) -> list[Embedding]:
    return [
        Embedding(index.vocabularies[lang], vectors[rows]) for lang, rows in index.rows().items()
    ]
