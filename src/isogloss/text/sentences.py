"""Where sentences end."""

from itertools import pairwise

import regex
import sentencex

from isogloss.text.languages import base_language

_QUOTES = frozenset('"“”„«»「」『』')
_OPENING = regex.compile(r"(?r)(?<= )(?:«\s)?[\"“„«»「『]*$|[“「『]*$")
# A label such as `1.2.` or `Table 3.`, and a title or initial, belong to what follows.
_NO_END = regex.compile(r"^(?:\w+\s)?(?:\w\.)?[\d.]+\.$|\b(?:\p{Lu}|Dr|Mrs?|Ms|Prof|Sra?|St)\.$")


def split_sentences(text: str, lang: str) -> list[str]:
    """Split a paragraph whose spaces are single."""
    # sentencex never splits within quotes, but one speech can fill a page.
    places = [at for at, character in enumerate(text) if character not in _QUOTES]
    bare = "".join(text[at] for at in places)
    cuts = [0]
    for found in sentencex.get_sentence_boundaries(base_language(lang), bare)[1:]:
        start = found["end_index"] - len(found["text"].lstrip())
        if not any(map(str.isalnum, found["text"])):
            continue
        opening = _OPENING.search(text, cuts[-1], places[start])
        assert opening
        before = text[cuts[-1] : opening.start()].rstrip()
        is_reported = bare[start].islower() and not before.endswith(".")
        if before and not is_reported and not _NO_END.search(before):
            cuts.append(opening.start())
    return [text[start:stop].strip() for start, stop in pairwise([*cuts, len(text)])]
