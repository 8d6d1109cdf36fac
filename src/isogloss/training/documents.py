"""Tells two translated documents or folders from the other kinds of corpus, and pairs them."""

from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.corpus.document_sources import language_list
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import Langs
from isogloss.formats.documents.reading import READERS
from isogloss.formats.files import plain_name
from isogloss.formats.paths import files_under, paths_in, split_label
from isogloss.pairing.results import as_source, report
from isogloss.pairing.settings import PairSettings
from isogloss.text.languages import language_pair

_NEVER_TEXT = (".pdf", ".docx", ".pptx", ".odt", ".epub")


def paired_if_documents(
    corpus: Any,
    langs: Langs | None,
    reading: CorpusSettings,
    listener: Listener | None,
    *,
    is_asked: bool,
) -> Any:
    """Pair two documents or folders, and return their pairs. Any other corpus stays as it is."""
    documents = named_documents(corpus, langs, reading, is_asked=is_asked)
    return [_pair_documents(*documents, reading, listener)] if documents else corpus


def named_documents(
    corpus: Any, langs: Langs | None, reading: CorpusSettings, *, is_asked: bool
) -> tuple[tuple[str, str], tuple[str, str]] | None:
    """Return the two paths and the two languages, if a corpus is two documents or folders."""
    labelled = [split_label(path) for path in paths_in(corpus) or ()]
    if len(labelled) != 2:
        if is_asked:
            raise IsoglossError(f"{option('pair', True)} takes two documents or two folders")
        return None
    labels, paths = zip(*labelled, strict=True)
    if not is_asked and (reading.pretokenized or not _are_documents(labels, paths, langs)):
        return None
    return (paths[0], paths[1]), document_languages(labels if all(labels) else langs)


def document_languages(langs: Langs | None) -> tuple[str, str]:
    if not langs:
        raise IsoglossError(
            f"name the documents' two languages with {option('langs', ...)}, such as "
            f"{option('langs', 'en,de')}"
        )
    return language_pair(langs)


def _pair_documents(
    paths: tuple[str, str],
    langs: tuple[str, str],
    reading: CorpusSettings,
    listener: Listener | None,
) -> ParallelSource:
    # Imported here, so that other corpora load no compiler.
    from isogloss.pairing.documents import pair_documents

    paired = pair_documents(paths, langs, PairSettings(encoding=reading.encoding), None, listener)
    report(paired.rows, paired.unmatched, langs)
    return as_source(paired.rows, langs)


def _are_documents(labels: tuple[str, ...], paths: tuple[str, ...], langs: Langs | None) -> bool:
    folders = list(map(Path, paths))
    if not all(map(Path.is_dir, folders)):
        return any(plain_name(path).suffix.lower() in READERS for path in paths)
    # Folders of text that are named after their languages are linked documents.
    names = [label or folder.resolve().name for label, folder in zip(labels, folders, strict=True)]
    if langs and (len(set(names)) < 2 or not set(language_list(langs)) <= set(names)):
        return True
    files = (path for folder in folders for path in files_under(folder))
    if any(path.suffix.lower() in _NEVER_TEXT for path in files):
        return True
    log.info(
        "reading the folders as linked documents; if they are translations, add "
        f"{option('pair', True)}"
    )
    return False
