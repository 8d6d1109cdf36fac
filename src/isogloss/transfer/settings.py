"""How classifiers, taggers and parsers are trained and applied."""

from isogloss.core.messages import option
from isogloss.core.settings import FileOrData, setting
from isogloss.text.settings import FileSettings, SplitSettings

COMBINATIONS = ("difference", "sum", "product", "apart")
TAG_DICTIONARY = "The tags that the target language's words may take: lines of word<TAB>tag."


class DocumentSettings(SplitSettings):
    text_column: str = setting("text", "The column of a CSV or TSV file that holds the text.")


class ClassifierSettings(DocumentSettings):
    label_column: str | None = setting(
        None, "The column that holds the class; by default label, category, class or topic."
    )
    stop_words: int = setting(
        100, "Ignore this many of each language's commonest words, at most 1 in 20.", minimum=0
    )
    content_words: bool = setting(
        True, "Of the commonest words, ignore only the language's function words."
    )
    sentences: bool = setting(True, "Use the model's sentence vectors, if it has any.")
    normalize: bool = setting(True, "Use unit-length word and document vectors.")
    balanced: bool = setting(True, "Give each class the same weight, however rare it is.")
    penalty: float = setting(1.0, "Strength of the L2 penalty: scikit-learn's 1/C.", minimum=1e-6)


class TreebankSettings(FileSettings):
    sigma: float = setting(
        0.03,
        "Standard deviation of the vector features; 0 leaves vectors out.",
        minimum=0,
        maximum=1000,
    )
    delta: int = setting(160, "Dimensions that the vectors are reduced to.", minimum=1)
    passes: int = setting(10, "Passes over the training sentences.", minimum=1)
    normalize: bool = setting(True, "Use unit-length word vectors.")
    dev: FileOrData | None = setting(
        None, f"Choose {option('sigma')} and {option('delta')} on this treebank: LANG=FILE."
    )
    unbalanced: bool = setting(False, "Use all of each source language, not equal amounts.")
    seed: int = setting(1, "Seed for the order of the training sentences.", minimum=0)


class TaggerSettings(TreebankSettings):
    dev_dictionary: FileOrData | None = setting(
        None, f"The tag dictionary to use with {option('dev', ...)}."
    )
    parallel: FileOrData | None = setting(
        None, "Train on tags projected over this parallel text: FILE or A,B, source first."
    )


class ParserSettings(TreebankSettings):
    sigma: float = 0.005
    delta: int = 20
    passes: int = 3
    combine: str | None = setting(
        None,
        "How to join the vectors of head and dependent; by default difference for one source "
        "language and sum for several.",
        choices=COMBINATIONS,
    )


class AnnotationSettings(FileSettings):
    pretokenized: bool = setting(False, "Each line is one sentence, already split at spaces.")
    tag_dictionary: FileOrData | None = setting(None, TAG_DICTIONARY)
