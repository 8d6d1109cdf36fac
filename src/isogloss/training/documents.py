"""Tells two translated documents or folders from the other kinds of corpus, and pairs them."""

from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.corpus.document_sources import language_list
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import Langs
from isogloss.formats.documents.reading import READERS
from isogloss.formats.files import plain_name
from isogloss.formats.paths import files_under, paths_in, split_label

_NEVER_TEXT = (".pdf", ".docx", ".odt", ".epub")


def paired_if_documents(
    corpus: Any,
    langs: Langs | None,
    reading: CorpusSettings,
    listener: Listener | None,
    *,
    is_asked: bool,
) -> Any:
    """Any other corpus is given back as it is."""
    labelled = [split_label(own) for own in paths_in(corpus) or ()]
    if len(labelled) != 2:
        if is_asked:
            raise IsoglossError(f"{option('pair', True)} takes two documents or two folders")
        return corpus
    labels, paths = zip(*labelled, strict=True)
    if not is_asked and (reading.pretokenized or not _are_documents(labels, paths, langs)):
        return corpus
    from isogloss.api.pair import pair

    langs = labels if all(labels) else langs
    if not langs:
        raise IsoglossError(
            f"name the documents' two languages with {option('langs', ...)}, such as "
            f"{option('langs', 'en,de')}"
        )
    return pair(*paths, langs=langs, encoding=reading.encoding, progress=listener)


def _are_documents(labels: tuple[str, ...], paths: tuple[str, ...], langs: Langs | None) -> bool:
    folders = list(map(Path, paths))
    if not all(map(Path.is_dir, folders)):
        return any(plain_name(path).suffix.lower() in READERS for path in paths)
    # Folders of text that are named after their languages are linked documents.
    names = [label or folder.resolve().name for label, folder in zip(labels, folders, strict=True)]
    if langs and (len(set(names)) < 2 or not set(language_list(langs)) <= set(names)):
        return True
    if any(path.suffix.lower() in _NEVER_TEXT for own in folders for path in files_under(own)):
        return True
    log.info(
        "reading the folders as linked documents; if they are translations, add "
        f"{option('pair', True)}"
    )
    return False
