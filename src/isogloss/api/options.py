"""The keyword options of the public calls, for type checkers and editors.

`make options` writes this file from the settings classes.
"""

import collections.abc
import os
import typing
from typing import TypedDict

from isogloss.core.settings import DaskClient


class AddOptions(TypedDict, total=False):
    encoding: str | None
    threads: int | None


class WikipediaOptions(TypedDict, total=False):
    threads: int | None
    min_languages: int | None


class AnnotationOptions(TypedDict, total=False):
    encoding: str | None
    pretokenized: bool | None
    tag_dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None


class ExploreOptions(TypedDict, total=False):
    threads: int | None
    words: int | None
    examples: bool | None


class ServeOptions(TypedDict, total=False):
    host: str | None
    port: int | None
    glossary_encoding: str | None


class AnalogyOptions(TypedDict, total=False):
    formula: str | None
    exclude_translation: bool | None
    guess: bool | None
    k: int | None


class DocumentOptions(AddOptions, total=False):
    pretokenized: bool | None
    text_column: str | None


class MineOptions(AddOptions, total=False):
    pretokenized: bool | None
    min_confidence: float | None


class PairOptions(TypedDict, total=False):
    encoding: str | None
    presplit: bool | None
    tags: bool | None
    min_confidence: float | None


class QueryOptions(TypedDict, total=False):
    encoding: str | None
    pretokenized: bool | None
    field: str | None
    k: int | None


class RunFileOptions(TypedDict, total=False):
    encoding: str | None
    relevance: str | None
    min_relevant: int | None
    complete: bool | None


class StudyOptions(TypedDict, total=False):
    threads: int | None
    memory: str | float | None
    cluster: str | DaskClient | None
    quick: bool | None


class SuggestOptions(TypedDict, total=False):
    k: int | None
    min_score: float | None
    glossary_encoding: str | None
    encoding: str | None


class WordPlotOptions(TypedDict, total=False):
    title: str | None
    projection: str | None
    translations: int | None
    seed: int | None


class IndexOptions(AddOptions, total=False):
    pretokenized: bool | None
    weighting: str | None
    whiten: float | None


class ProjectOptions(MineOptions, total=False):
    word_characters: str | None


class CleanOptions(ProjectOptions, total=False):
    allow: str | None
    columns: str | None


class ConcordanceOptions(AddOptions, total=False):
    limit: int | None
    pretokenized: bool | None
    word_characters: str | None
    columns: str | None
    drop_repeats: bool | None


class FoldOptions(AddOptions, total=False):
    pretokenized: bool | None
    word_characters: str | None
    memory: str | float | None
    cluster: str | DaskClient | None
    min_count: int | None


class CorpusOptions(AddOptions, total=False):
    pretokenized: bool | None
    word_characters: str | None
    columns: str | None
    drop_repeats: bool | None
    memory: str | float | None
    cluster: str | DaskClient | None


class AlignOptions(CorpusOptions, total=False):
    seed: int | None


class CheckOptions(CleanOptions, total=False):
    only: str | None
    glossary_encoding: str | None
    drop_repeats: bool | None


class GlossaryOptions(ProjectOptions, total=False):
    glossary_encoding: str | None
    size: int | None
    format: str | None
    columns: str | None
    drop_repeats: bool | None


class ParserOptions(AddOptions, total=False):
    sigma: float | None
    delta: int | None
    passes: int | None
    normalize: bool | None
    dev: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    unbalanced: bool | None
    seed: int | None
    combine: str | None


class ResumedAlignOptions(AlignOptions, total=False):
    resume: bool | None


class ClassifierOptions(DocumentOptions, total=False):
    label_column: str | None
    stop_words: int | None
    content_words: bool | None
    sentences: bool | None
    normalize: bool | None
    balanced: bool | None
    penalty: float | None


class DictionaryOptions(TypedDict, total=False):
    encoding: str | None
    k: int | None
    guess: bool | None
    examples: bool | None
    min_confidence: float | None
    stop_words: bool | None
    phrases: bool | None
    inconsistent: bool | None
    order: str | None
    format: str | None
    counts: bool | None


class TaggerOptions(AddOptions, total=False):
    sigma: float | None
    delta: int | None
    passes: int | None
    normalize: bool | None
    dev: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    unbalanced: bool | None
    seed: int | None
    dev_dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    parallel: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None


class TrainOptions(ResumedAlignOptions, total=False):
    dim: int | None
    min_count: int | None
    window: int | None
    negative: int | None
    shared_negatives: int | None
    epochs: int | None
    sample: float | None
    rate: float | None
    deterministic: bool | None
    parts: int | None
    dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    aligner: str | None
    direction: str | None
    links: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    links_base: int | None
    examples: bool | None
    sentences: bool | None
    cross_weight: float | None
    max_df: int | None
    merge_pairs: int | None
    ambiguous: bool | None
    fit: str | None


class TaskOptions(ClassifierOptions, total=False):
    guess: bool | None
    rank: str | None
    skip_identical: bool | None
    weighting: str | None
    whiten: float | None
    field: str | None
    relevance: str | None
    min_relevant: int | None
    depth: int | None
    write_run: str | os.PathLike[str] | None
    formula: str | None
    exclude_translation: bool | None
    dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    pattern: str | None
    phrases: bool | None
    split: str | None
    sigma: float | None
    delta: int | None
    passes: int | None
    dev: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    unbalanced: bool | None
    seed: int | None
    dev_dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    parallel: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    tag_dictionary: str | os.PathLike[str] | collections.abc.Iterable[typing.Any] | None
    combine: str | None
    gold_base: int | None
    ties: str | None
