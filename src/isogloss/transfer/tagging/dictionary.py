"""Tag dictionaries: the tags that each word may take (type constraints)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from isogloss.core.arrays import Bools
from isogloss.core.errors import IsoglossError, line_error
from isogloss.formats.files import InputFile
from isogloss.transfer.treebanks.tagsets import KNOWN_TAGS, TAGSETS, converted, tagset_of
from isogloss.transfer.treebanks.treebank import Treebank

TagDictionary = Mapping[str, Sequence[str]]


def read_tag_dictionary(path: str | None, encoding: str | None) -> TagDictionary:
    """Lines of `word<TAB>tag`, as Li et al. (2012) drew them from Wiktionary."""
    if path is None:
        return {}
    file, entries = InputFile(path, encoding), defaultdict[str, list[str]](list)
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        *word, tag = line.rsplit(None, 1)
        if not word or tag not in KNOWN_TAGS:
            cause = f"expected a word, a tab and a UD or universal tag, not {line!r:.60}"
            raise line_error(file, number, cause)
        entries[word[0].strip()].append(tag)
    if not entries:
        raise IsoglossError(f"{file} holds no entry")
    return dict(entries)


def allowed_tags(dictionary: TagDictionary, treebank: Treebank, tagset: str) -> Bools:
    """For each word, the tags that it may take: all of them, if it is not listed."""
    forms, tokens = treebank.forms
    entries = [dictionary.get(form) or dictionary.get(form.lower(), ()) for form in forms]
    # The capital of a first word may be its own or the sentence's.
    firsts = [forms[token] for token in tokens[treebank.starts[:-1]]]
    entries += [[*dictionary.get(form, ()), *dictionary.get(form.lower(), ())] for form in firsts]
    tokens = tokens.copy()
    tokens[treebank.starts[:-1]] = np.arange(len(forms), len(entries))

    # A dictionary of 12 tags that says VERB allows UD's AUX too.
    level = tagset if tagset_of(set[str]().union(*dictionary.values())) == "ud" else "coarse"
    columns = [converted(tag, level) for tag in TAGSETS[tagset]]
    listed = ({converted(tag, level) for tag in entry} for entry in entries)
    return np.array([[not tags or tag in tags for tag in columns] for tags in listed])[tokens]
