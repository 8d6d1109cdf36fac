"""The inputs of the dictionary methods: two languages' text or vectors, and word pairs."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.corpus.monolingual import MonolingualCorpus, encode_texts
from isogloss.corpus.pairs import ParallelSource, Skipped, key_of
from isogloss.corpus.sources import Langs
from isogloss.corpus.word_list import read_word_list
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.paths import paths_in, split_label
from isogloss.methods.inputs import SeedDictionary
from isogloss.run import Run
from isogloss.space.space import Space, load
from isogloss.store.folders import MANIFEST
from isogloss.text.languages import language_pair
from isogloss.text.settings import TextSettings
from isogloss.training.extra_text import Mono, monolingual_sources
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.word2vec import read_languages


class MonolingualText:
    """The `--mono` texts, and each side of any parallel text on its own."""

    def __init__(self, mono: Mono, parallel: list[ParallelSource], settings: TextSettings) -> None:
        self._sources = parallel + monolingual_sources(mono, settings.encoding)
        self._settings = settings
        self.languages = list(dict.fromkeys(lang for own in self._sources for lang in own.langs))

    def encode(self, langs: tuple[str, str], run: Run) -> MonolingualCorpus:
        files = [file for source in self._sources for file in source.files]
        texts = run.cached(
            "texts",
            key_of(self._sources, self._settings),
            lambda run: encode_texts(self._lines(), files, self._settings, run),
        )
        for lang in langs:
            if not len(texts.vocabularies.get(lang, ())):
                raise IsoglossError(f"the {lang} text has no words")
        log.info("read %s tokens", f"{texts.token_count:,}")
        return MonolingualCorpus(
            {lang: texts.vocabularies[lang] for lang in langs},
            {lang: texts.sentences[lang] for lang in langs},
        )

    def _lines(self) -> Iterator[tuple[str, str]]:
        skipped: Counter[str] = Counter()
        for source in self._sources:
            for row in source.rows:
                if isinstance(row, Skipped):
                    skipped[row.reason] += 1
                else:
                    yield from zip(dict.fromkeys(source.langs), row, strict=False)
        for reason, lines in skipped.items():
            log.warning("lines skipped (%s): %s", reason, f"{lines:,}")


def holds_vectors(corpus: object) -> bool:
    """Whether this is a Space, a model folder or word2vec files."""
    return isinstance(corpus, Space) or any(
        _is_model(path) or plain_name(path).suffix.lower() in (".vec", ".bin")
        for _, path in map(split_label, paths_in(corpus) or ())
    )


def _is_model(path: str) -> bool:
    return (Path(path) / MANIFEST).exists()


def given_vectors(corpus: object, encoding: str | None) -> list[Embedding]:
    paths = paths_in(corpus) or []
    if len(paths) == 1 and _is_model(folder := split_label(paths[0])[1]):
        corpus = load(folder)
    if isinstance(corpus, Space):
        corpus._check_whole()
        return [corpus[lang] for lang in corpus]
    return read_languages(paths, encoding)


def two_languages(found: list[str], langs: Langs | None) -> tuple[str, str]:
    if len(found) != 2 or (langs and set(language_pair(langs)) != set(found)):
        wanted = " and ".join(language_pair(langs)) if langs else "two languages"
        raise IsoglossError(
            f"a dictionary method needs {wanted}, but was given {listed(found) or 'none'}"
        )
    return language_pair(langs or found)


def read_dictionary(path: str, langs: tuple[str, str], encoding: str | None) -> SeedDictionary:
    return SeedDictionary(path, read_word_list(InputFile(path, encoding), langs))
