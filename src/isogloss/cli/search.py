"""isogloss search index|query"""

import sys
from typing import Any

import click

import isogloss
from isogloss.cli.console import echo_json, progress_display
from isogloss.cli.options import json_option, settings_options
from isogloss.core.settings import RunSettings
from isogloss.search.settings import IndexSettings, QuerySettings
from isogloss.text.settings import FileSettings


@click.group()
def search() -> None:
    """Search documents in one language with queries in any."""


@search.command()
@click.argument("model")
@click.argument("documents", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="INDEX", help="Folder to save the index in.")
@click.option(
    "--lang",
    metavar="LANG",
    help="The documents' language; by default, the one that covers them best.",
)
@settings_options(IndexSettings, RunSettings)
def index(model: str, documents: tuple[str, ...], output: str, **options: Any) -> None:
    """Index folders of text, JSON Lines, `id<TAB>text` lines, or TREC and NTCIR collections."""
    with progress_display() as progress:
        isogloss.Index.build(model, documents, output=output, progress=progress, **options)
    click.echo(f"saved {output}", err=True)


def _model_and_index(command: Any) -> Any:
    return click.argument("model")(click.argument("index_path", metavar="INDEX")(command))


@search.command()
@_model_and_index
@click.argument("documents", nargs=-1, required=True)
@settings_options(FileSettings, RunSettings)
def add(model: str, index_path: str, documents: tuple[str, ...], **options: Any) -> None:
    """Add documents to an index, or replace those of the same ids."""
    index = isogloss.Index.load(index_path, model)
    with progress_display() as progress:
        index.add(documents, progress=progress, **options)
    _save(index, index_path)


@search.command()
@_model_and_index
@click.argument("ids", nargs=-1, required=True)
def remove(model: str, index_path: str, ids: tuple[str, ...]) -> None:
    """Remove documents from an index."""
    index = isogloss.Index.load(index_path, model)
    index.remove(ids)
    _save(index, index_path)


def _save(index: "isogloss.Index", path: str) -> None:
    index.save(path)
    click.echo(f"saved {path}, with {len(index):,} documents", err=True)


def _fields(hit: "isogloss.Hit") -> dict[str, Any]:
    """Return a hit's fields for JSON, without those that an index of vectors leaves empty."""
    fields = hit._asdict()
    if hit.passage is None:
        del fields["passage"], fields["matches"]
    return fields


@search.command()
@_model_and_index
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@click.option(
    "--from",
    "source",
    metavar="LANG",
    help="The query's language; by default, the one that covers it best.",
)
@click.option("--topics", metavar="FILE", help="Ask each topic of this file, and print a TREC run.")
@settings_options(QuerySettings)
@json_option
def query(
    model: str,
    index_path: str,
    words: tuple[str, ...],
    topics: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the id, score and best passage of the best documents."""
    if bool(words) == bool(topics):
        raise isogloss.IsoglossError("give either a query or --topics")
    index, text = isogloss.Index.load(index_path, model), " ".join(words)
    run = sys.stdout if topics and not as_json else None
    found = index.search_topics(topics or {text: text}, output=run, **options)
    if as_json:
        hits_of = {name: list(map(_fields, hits)) for name, hits in found.items()}
        echo_json(hits_of if topics else hits_of[text])
    elif not topics:
        for hit in found[text]:
            click.echo(f"{hit.id}\t{hit.score:.4f}\t{hit.marked()}")
