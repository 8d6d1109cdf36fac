"""Where sentences end."""

import regex

# A full stop after a number, an initial or a title (3. Mai, Dr.) ends nothing.
_SENTENCE_END = regex.compile(
    r"(?<=(?:[!?]|(?<!\b(?:\p{N}{1,2}|\p{L}|\p{Lu}\p{Ll}|Mrs|Prof|Sra))\.)"
    r"[\p{Pf}\p{Pi}\p{Pe}\"']*) (?=[^\p{Ll}»])"
    r"|(?<=[。！？][\p{Pf}\p{Pe}]*)(?![\p{Pf}\p{Pe}。！？])"
)


def split_sentences(text: str) -> list[str]:
    """Of a paragraph whose spaces are single."""
    return _SENTENCE_END.split(text)
