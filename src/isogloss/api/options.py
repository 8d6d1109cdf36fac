"""The keyword options of the public calls, for type checkers and editors.

Each mirrors some settings classes, which hold the defaults, checks and descriptions.
"""

from typing import TypedDict

from isogloss.core.settings import FileOrData, StrPath


class ThreadOptions(TypedDict, total=False):
    threads: int | None


class ScaleOptions(ThreadOptions, total=False):
    memory: str | float | None
    cluster: str | None


class FileOptions(TypedDict, total=False):
    encoding: str | None


class SplitOptions(FileOptions, total=False):
    pretokenized: bool | None


class TextOptions(SplitOptions, ScaleOptions, total=False):
    word_characters: str | None


class CorpusOptions(TextOptions, total=False):
    columns: str | None
    drop_repeats: bool | None


class AlignOptions(CorpusOptions, total=False):
    seed: int | None


class ResumedAlignOptions(AlignOptions, total=False):
    resume: bool | None


class FoldOptions(TextOptions, total=False):
    min_count: int | None


class TrainOptions(ResumedAlignOptions, FoldOptions, total=False):
    dim: int | None
    window: int | None
    negative: int | None
    shared_negatives: int | None
    epochs: int | None
    sample: float | None
    rate: float | None
    deterministic: bool | None
    parts: int | None
    dictionary: FileOrData | None
    aligner: str | None
    direction: str | None
    links: StrPath | None
    links_base: int | None
    examples: bool | None
    sentences: bool | None
    cross_weight: float | None
    max_df: int | None
    merge_pairs: int | None
    ambiguous: bool | None
    fit: str | None


class DictionaryOptions(FileOptions, total=False):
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


class PairOptions(FileOptions, total=False):
    presplit: bool | None
    min_confidence: float | None


class MemoryOptions(SplitOptions, ThreadOptions, total=False):
    word_characters: str | None
    columns: str | None
    drop_repeats: bool | None


class CheckOptions(MemoryOptions, total=False):
    glossary_encoding: str | None


class GlossaryOptions(CheckOptions, total=False):
    size: int | None
    min_confidence: float | None
    format: str | None


class ConcordanceOptions(MemoryOptions, total=False):
    limit: int | None


class IndexOptions(SplitOptions, ThreadOptions, total=False):
    weighting: str | None
    whiten: float | None


class AddOptions(FileOptions, ThreadOptions, total=False):
    pass


class QueryOptions(SplitOptions, total=False):
    field: str | None
    k: int | None


class DocumentOptions(SplitOptions, ThreadOptions, total=False):
    text_column: str | None


class ClassifierOptions(DocumentOptions, total=False):
    label_column: str | None
    stop_words: int | None
    content_words: bool | None
    normalize: bool | None
    penalty: float | None


class TreebankOptions(FileOptions, ThreadOptions, total=False):
    sigma: float | None
    delta: int | None
    passes: int | None
    normalize: bool | None
    dev: StrPath | None
    unbalanced: bool | None
    seed: int | None


class TaggerOptions(TreebankOptions, total=False):
    dev_dictionary: StrPath | None
    parallel: StrPath | None


class ParserOptions(TreebankOptions, total=False):
    combine: str | None


class AnnotationOptions(SplitOptions, total=False):
    tag_dictionary: StrPath | None


class JudgementOptions(FileOptions, total=False):
    relevance: str | None
    min_relevant: int | None


class RunFileOptions(JudgementOptions, total=False):
    complete: bool | None


class SolverOptions(TypedDict, total=False):
    formula: str | None
    exclude_translation: bool | None
    guess: bool | None


class AnalogyOptions(SolverOptions, total=False):
    k: int | None


class TaskOptions(
    IndexOptions,
    ClassifierOptions,
    TaggerOptions,
    ParserOptions,
    AnnotationOptions,
    JudgementOptions,
    SolverOptions,
    total=False,
):
    rank: str | None
    skip_identical: bool | None
    phrases: bool | None
    dictionary: StrPath | None
    pattern: str | None
    field: str | None
    depth: int | None
    write_run: StrPath | None
    split: str | None
    gold_base: int | None
    ties: str | None


class WordPlotOptions(TypedDict, total=False):
    title: str | None
    projection: str | None
    translations: int | None
    seed: int | None


class ExploreOptions(ThreadOptions, total=False):
    words: int | None
    examples: bool | None


class StudyOptions(ScaleOptions, total=False):
    quick: bool | None


class WikipediaOptions(ThreadOptions, total=False):
    min_languages: int | None


class MineOptions(SplitOptions, ThreadOptions, total=False):
    min_confidence: float | None


class CleanOptions(MineOptions, total=False):
    word_characters: str | None
    columns: str | None
    allow: str | None


class ProjectOptions(MineOptions, total=False):
    word_characters: str | None
