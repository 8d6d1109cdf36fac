"""Joins articles to concepts in a database on disk, and gives them back concept by concept."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Stage
from isogloss.corpus.wikipedia.records import Article, Omission, Property, Record

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE pages (lang, page, item, disambiguation, PRIMARY KEY (lang, page)) WITHOUT ROWID;
CREATE TABLE articles (item, lang, title, text, UNIQUE (item, lang));
"""
_ADD_PROPERTY = """
INSERT INTO pages VALUES (?, ?, ?, ?) ON CONFLICT (lang, page) DO UPDATE SET
item = coalesce(item, excluded.item), disambiguation = disambiguation OR excluded.disambiguation
"""
_FIND_PAGE = "SELECT item, disambiguation FROM pages WHERE lang = ? AND page = ?"
_ADD_ARTICLE = "INSERT OR IGNORE INTO articles VALUES (?, ?, ?, ?)"
_ALL_ARTICLES = "SELECT item, lang, title, text FROM articles ORDER BY item, lang"
_DOCUMENT = b'{"concept": "Q%d", "lang": "%b", "title": %b, "text": %b}\n'


class Join:
    """Joins articles by concept, on disk. A language's properties must come before its articles."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.size = 0
        """How many articles are stored."""
        self.omitted: defaultdict[str, Counter[Omission]] = defaultdict(Counter)
        self.written: Counter[str] = Counter()
        self.concepts: Counter[int] = Counter()
        """How many concepts were written, by their number of languages."""

    def add(self, lang: str, records: Iterable[Record]) -> None:
        for record in records:
            if isinstance(record, Property):
                self._database.execute(_ADD_PROPERTY, (lang, *record))
            elif isinstance(record, Omission):
                self.omitted[lang][record] += 1
            elif reason := self._store(lang, record):
                self.omitted[lang][reason] += 1

    def _store(self, lang: str, article: Article) -> Omission | None:
        page = self._database.execute(_FIND_PAGE, (lang, article.page)).fetchone()
        listed_item, is_disambiguation = page or (None, False)
        if is_disambiguation:
            return Omission.DISAMBIGUATION
        item = article.item or listed_item
        if item is None:
            return Omission.NO_ITEM
        added = self._database.execute(_ADD_ARTICLE, (item, lang, article.title, article.text))
        self.size += added.rowcount
        return None if added.rowcount else Omission.REPEAT

    def documents(self, min_languages: int, stage: Stage) -> Iterator[bytes]:
        """Yield lines of JSON, ordered by concept and then by language."""
        for _, group in groupby(self._database.execute(_ALL_ARTICLES), itemgetter(0)):
            articles = list(group)
            stage.advance(len(articles))
            if len(articles) < min_languages:
                for _, lang, *_ in articles:
                    self.omitted[lang][Omission.FEW_LANGUAGES] += 1
                continue
            self.concepts[len(articles)] += 1
            for item, lang, title, text in articles:
                self.written[lang] += 1
                yield _DOCUMENT % (item, lang.encode(), title, text)


@contextmanager
def open_join(folder: Path) -> Iterator[Join]:
    try:
        with closing(sqlite3.connect(folder / "join.sqlite")) as database:
            database.executescript(_SCHEMA)
            yield Join(database)
    except sqlite3.OperationalError as error:
        raise IsoglossError(
            f"cannot keep the join in {folder}: {error}; set TMPDIR to a folder with room"
        ) from error
