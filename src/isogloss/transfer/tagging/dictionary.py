"""Tag dictionaries: the tags that each word may take (type constraints)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from isogloss.core.arrays import Bools
from isogloss.core.errors import IsoglossError, line_error
from isogloss.formats.files import InputFile
from isogloss.formats.tables import read_tables, table_source
from isogloss.transfer.treebanks.tagsets import KNOWN_TAGS, TAGSETS, convert_tag, tagset_of
from isogloss.transfer.treebanks.treebank import Treebank

TagDictionary = Mapping[str, Sequence[str]]


def read_tag_dictionary(source: Any, encoding: str | None) -> TagDictionary:
    """Read lines of `word<TAB>tag`, as in Li et al. (2012), or pairs or a mapping from Python."""
    if source is None:
        return {}
    if isinstance(file := table_source(source, encoding), InputFile):
        # Not a table, since its words include quotation marks, commas and `#`.
        place = str(file)
        rows = [(number, line.rsplit(None, 1)) for number, line in enumerate(file.lines(), 1)]
    else:
        (table,) = read_tables(source)
        place, rows = table.place, list(table.rows)[table.has_header :]
    entries = defaultdict(list)
    for number, cells in rows:
        if len(cells) == 2 and cells[1] in KNOWN_TAGS:
            entries[cells[0].strip()].append(cells[1])
        elif cells:
            cause = f"expected a word and a UD or universal tag, not {' '.join(cells)!r:.60}"
            raise line_error(place, number, cause)
    if not entries:
        raise IsoglossError(f"{place} holds no entry")
    return dict(entries)


def allowed_tags(dictionary: TagDictionary, treebank: Treebank, tagset: str) -> Bools:
    """Mark the tags that each word may take: all of them, if it is not listed."""
    forms, tokens = treebank.forms
    entries = [dictionary.get(form) or dictionary.get(form.lower(), ()) for form in forms]
    # A first word may have its capital only because it starts the sentence.
    firsts = [forms[token] for token in tokens[treebank.starts[:-1]]]
    entries += [[*dictionary.get(form, ()), *dictionary.get(form.lower(), ())] for form in firsts]
    tokens = tokens.copy()
    tokens[treebank.starts[:-1]] = np.arange(len(forms), len(entries))

    # A dictionary of 12 tags that says VERB allows UD's AUX too.
    level = tagset if tagset_of(set[str]().union(*dictionary.values())) == "ud" else "coarse"
    columns = [convert_tag(tag, level) for tag in TAGSETS[tagset]]
    listed = ({convert_tag(tag, level) for tag in entry} for entry in entries)
    return np.array([[not tags or tag in tags for tag in columns] for tags in listed])[tokens]
