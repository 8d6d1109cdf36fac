"""The vectors of several languages in one space."""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.arrays import Floats
from isogloss.core.display import Results, html_table
from isogloss.core.errors import (
    IsoglossError,
    NotInModelError,
    import_extra,
    os_errors,
    unknown_word,
)
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath, checked_path
from isogloss.corpus.record_pairs import strings
from isogloss.formats.model2vec import write_static_embedding
from isogloss.formats.word2vec import write_vectors
from isogloss.lexicon.lexicon import Lexicon
from isogloss.lexicon.routes import find_route
from isogloss.lexicon.settings import TranslateSettings
from isogloss.lexicon.translation import Translation
from isogloss.space.settings import WORD2VEC, ExportSettings
from isogloss.space.storage import StoredModel, load_model, save_model
from isogloss.store.atomic import replacing, replacing_together
from isogloss.store.parts import StoredParts, damage_errors
from isogloss.store.privacy import keeps_privacy
from isogloss.text.languages import base_language
from isogloss.text.pipeline import Tokenizers
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.sentence_vectors import SENTENCES, SentenceVectors
from isogloss.vectors.static_embedding import static_embedding
from isogloss.vectors.subwords import Guesser
from isogloss.vectors.text_encoder import TextEncoder
from isogloss.vectors.weighting import word_weights


class Space:
    """Words are keyed by language: English `chat` and French `chat` have a vector each."""

    def __init__(
        self,
        embeddings: Iterable[Embedding],
        origin: Mapping[str, Any] | None = None,
        parts: Mapping[str, Any] | None = None,
        *,
        guesses: bool = False,
    ) -> None:
        sides = list(embeddings)
        self.guesser = Guesser([(side.keys, side.vectors) for side in sides]) if guesses else None
        self._embeddings = {
            side.lang: Embedding(side.vocabulary, side.vectors, self.guesser) for side in sides
        }
        dims = {lang: side.vectors.shape[1] for lang, side in self._embeddings.items()}
        if len(set(dims.values())) != 1:
            sizes = listed(f"{lang} has {dim}" for lang, dim in dims.items()) or "there is none"
            raise IsoglossError(f"a model needs languages of one dimension, but {sizes}")
        self.origin = dict(origin or {})
        """How the space was made: its method, resolved settings and corpus."""
        self.parts: Mapping[str, Any] = {} if parts is None else parts
        """What the method stores beside the vectors, by name."""
        self._lexicons: dict[tuple[str, str], Lexicon] = {}
        self._other_view: Space | None = None
        """The same space with guessing turned the other way."""

    @property
    def guesses(self) -> bool:
        """Whether unknown words get vectors, guessed from their spelling."""
        return self.guesser is not None

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of its languages."""
        return tuple(self._embeddings)

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return self[self.languages[0]].vectors.shape[1]

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of the words and vectors."""
        digest = hashlib.sha256()
        for lang, embedding in self._embeddings.items():
            digest.update(" ".join([lang, *embedding.keys]).encode())
            digest.update(embedding.vectors.data)
        return digest.hexdigest()

    @property
    def _word_counts(self) -> dict[str, int]:
        return {lang: len(side) for lang, side in self._embeddings.items()}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{count:,} {lang}" for lang, count in self._word_counts.items())
        return f"<Space of {sizes} words in {self.dim} dimensions>"

    def _repr_html_(self) -> str:
        rows = (
            {"language": lang, "words": f"{len(side):,}", "commonest": ", ".join(side.words[:10])}
            for lang, side in self._embeddings.items()
        )
        return f"<p>A space of {self.dim} dimensions</p>{html_table(rows, len(self))}"

    def __len__(self) -> int:
        return len(self._embeddings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._embeddings)

    def __contains__(self, lang: object) -> bool:
        return len(self._languages_like(str(lang))) == 1

    def _languages_like(self, lang: str) -> list[str]:
        if lang in self._embeddings:
            return [lang]
        return [code for code in self if base_language(code) == base_language(str(lang))]

    def __getitem__(self, lang: str) -> Embedding:
        """Find a language by its code; `zh` finds `zh-TW` if that is the only Chinese."""
        if len(alike := self._languages_like(lang)) != 1:
            raise NotInModelError(f"the model has no language {lang!r}; it has {listed(self)}")
        return self._embeddings[alike[0]]

    def direction(self, source: str | None, target: str | None) -> tuple[str, str]:
        """Settle both languages of a query. With only two, first to second is the default."""
        source, target = source and self[source].lang, target and self[target].lang
        if source and target:
            return source, target
        if len(self.languages) > 2:
            raise IsoglossError(
                f"the model has the languages {listed(self)}; name two with "
                f"{option('source', ...)} and {option('target', ...)}"
            )
        first, second = self.languages[0], self.languages[-1]
        return (second, first) if source == second or target == first else (first, second)

    def guessing(self, guess: bool | None) -> "Space":
        """Return a view that does or does not guess unknown words. None changes nothing."""
        if guess is None or guess == self.guesses:
            return self
        if self._other_view is None:
            embeddings = self._embeddings.values()
            self._other_view = Space(embeddings, self.origin, self.parts, guesses=guess)
        return self._other_view

    def lexicon(self, source: str, target: str) -> Lexicon:
        """Return what looks terms up from one language to another."""
        if (source, target) not in self._lexicons:
            route = find_route(self.parts, self._word_counts, source, target)
            opposite = self._lexicons.get((target, source))
            self._lexicons[source, target] = Lexicon(self[source], self[target], route, opposite)
        return self._lexicons[source, target]

    def language_of(self, word: str) -> str:
        """Find the language in which a word, or else its parts, are commonest.

        Failing that, it is the language of the word that is spelt most like it.
        """
        sides = list(self._embeddings.values())
        if with_word := [side for side in sides if word in side]:
            return max(with_word, key=lambda side: side.counts[side.index(word)]).lang
        counts = [_count_rarest_word(side, word) for side in sides]
        if max(counts) >= 0:
            return self.languages[counts.index(max(counts))]
        if not self.guesser:
            raise unknown_word(word, " or ".join(self.languages))
        return self.languages[self.guesser.likeliest_side(word.lower())]

    def translate(
        self,
        word: str,
        *,
        source: str | None = None,
        target: str | None = None,
        k: int | None = None,
        rank: str | None = None,
        guess: bool | None = None,
        examples: bool | None = None,
    ) -> list[Translation]:
        """List the `k` (10) best translations or, within one language, the nearest other words."""
        options = {"k": k, "rank": rank, "guess": guess, "examples": examples}
        settings = TranslateSettings.pick(options)
        space = self.guessing(settings.guess)
        langs = self.direction(source if source or target else space.language_of(word), target)
        lexicon = space.lexicon(*langs)
        if found := lexicon.from_text([word], settings):
            return Results(found[word])
        if not (queries := lexicon.queries([word])).answerable.all():
            raise unknown_word(word, langs[0] if source or target else " or ".join(self.languages))
        (answers,) = lexicon.translations(queries, settings)
        return Results(lexicon.with_whole_phrases({word: answers}, settings)[word])

    @functools.cached_property
    def sentence_vectors(self) -> SentenceVectors | None:
        """The table that was trained for whole sentences, if there is one."""
        if SENTENCES not in self.parts:
            return None
        with damage_errors("the model's table of sentence vectors"):
            return SentenceVectors.of_part(self.parts[SENTENCES], self._word_counts, self.dim)

    def sentence_encoder(self, lang: str) -> TextEncoder:
        """Return an encoder of the sentence vectors, or else of weighted word vectors."""
        side = self[lang]
        if self.sentence_vectors:
            return self.sentence_vectors.encoder(side.vocabulary)
        weights = word_weights(side, "sif")
        return replace(side.encoder, weights=weights, unit_length=True, damps_repeats=True)

    def encode(
        self,
        texts: Iterable[str],
        lang: str,
        *,
        pretokenized: bool = False,
        sentences: bool = False,
    ) -> Floats:
        """Give each text a row: the mean vector of its known and guessed words.

        With `sentences`, it is the model's sentence vector, which has unit length.
        """
        if sentences and not self.sentence_vectors:
            raise IsoglossError(
                f"the model has no sentence vectors; train it with {option('sentences', True)}"
            )
        encoder = self.sentence_encoder(lang) if sentences else self[lang].encoder
        vectors = encoder(strings(texts, self[lang].lang), pretokenized)
        if unknown := np.count_nonzero(~vectors.any(axis=1)):
            log.warning("texts with no known %s word, encoded as zeros: %s", lang, unknown)
        return vectors

    def check_whole(self) -> None:
        """Verify every stored file, so that damage which a query may overlook is not copied."""
        if isinstance(self.parts, StoredParts):
            self.parts.check_whole()

    def to_gensim(self, lang: str) -> Any:
        """Convert one language to gensim's KeyedVectors, with its folded keys and their counts."""
        self.check_whole()
        side = self[lang]
        vectors = import_extra("gensim.models", "gensim").KeyedVectors(self.dim)
        vectors.add_vectors(side.keys, side.vectors)
        if side.counts.any():
            for key, count in zip(side.keys, side.counts.tolist(), strict=True):
                vectors.set_vecattr(key, "count", count)
        return vectors

    @keeps_privacy
    def save(self, path: StrPath) -> None:
        """Write a model folder. A model already there stays whole until the new one is."""
        self.check_whole()
        embeddings = list(self._embeddings.values())
        save_model(path, StoredModel(embeddings, self.origin, self.parts, self.guesses))

    @keeps_privacy
    def export(
        self, folder: StrPath, *, format: str | None = None, binary: bool | None = None
    ) -> list[Path]:
        """Write LANG.vec, or LANG.bin, for each language in word2vec's format.

        The format `sentence-transformers` is a folder that this library and model2vec both load.
        """
        settings = ExportSettings.pick({"format": format, "binary": binary})
        if settings.binary and settings.format != WORD2VEC:
            raise IsoglossError(f"{option('binary', True)} is only for word2vec's format")
        self.check_whole()
        with os_errors("write", folder), replacing_together():
            if settings.format == WORD2VEC:
                return self._export_words(checked_path(folder), settings.binary)
            tokenizer_json, table = static_embedding(list(map(self.sentence_encoder, self)))
            return write_static_embedding(tokenizer_json, table, checked_path(folder))

    def _export_words(self, folder: Path, binary: bool) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"{lang}.{'bin' if binary else 'vec'}" for lang in self]
        for path, embedding in zip(paths, self._embeddings.values(), strict=True):
            with replacing(path) as draft:
                write_vectors(embedding.keys, embedding.vectors, draft, binary=binary)
        return paths


@keeps_privacy
def load(path: StrPath, *, tokenizers: Tokenizers | None = None) -> Space:
    """Open a model folder. Its vectors are mapped, not read.

    `tokenizers` split raw text, by language, in place of the model's own way.
    """
    embeddings, origin, parts, guesses = load_model(path, tokenizers)
    return Space(embeddings, origin, parts, guesses=guesses)


def as_space(model: Space | StrPath) -> Space:
    return model if isinstance(model, Space) else load(model)


def _count_rarest_word(side: Embedding, term: str) -> int:
    """Return the count of a term's rarest word, or -1 if one is unknown."""
    rows = [side.vocabulary.ids.get(key) for key in side.vocabulary.pipeline.term_words(term)]
    return min((-1 if row is None else int(side.counts[row]) for row in rows), default=-1)
