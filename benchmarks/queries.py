"""The CPU time of searching, of translating, and of the server's operations."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from benchmarks import query_programs
from benchmarks.harness import WORK, Cost, isogloss, measure, report, rows_of, run_parts, written
from benchmarks.models import raw_model
from benchmarks.test_sets import news
from isogloss import IsoglossError, load
from isogloss.server.worker import withholding_messages

QUERIES = 1000
SENTENCES = 5000
WORDS = 1000
REQUESTS = 100

Work = Callable[[dict], Cost]
"""It runs as a process, start-up included, with the given environment."""


def _program(program: Callable[..., None], *arguments: Path) -> Work:
    command = sys.executable, "-P", query_programs.__file__, program.__name__, *arguments
    return lambda env: measure(*command, env=env)


def _command(*arguments: object) -> Work:
    return lambda env: isogloss(*arguments, env=env)


def searches(model: Path, env: dict) -> dict[str, Work]:
    """Index Chinese news with the source that `env` names, and give each way to ask the index."""
    others = (chinese for _, chinese in rows_of("parallel/en-zh/wmt21-22.tsv"))
    sentences = [*news("zh"), *others][:SENTENCES]
    documents = written("queries/documents.tsv", _numbered(sentences))
    topics = written("queries/topics.tsv", _numbered(news("en")[:QUERIES]))
    index = WORK / "queries" / f"index-{model.name}"
    isogloss("search", "index", model, documents, "-o", index, "--lang", "zh", env=env)
    return {
        "one at a time": _program(query_programs.search_singly, model, index, topics),
        "in a batch": _program(query_programs.search_batch, model, index, topics),
        "by command": _command("search", "query", model, index, "--topics", topics, "--from", "en"),
    }


def translations(model: Path) -> dict[str, Work]:
    """Give each way to translate the first distinct words of the English news."""
    tokens = filter(str.isalpha, " ".join(news("en")).lower().split())
    words = list(dict.fromkeys(tokens))[:WORDS]
    file = written("queries/words.txt", words)
    return {
        "one word by command": _command("translate", model, "river", "--from", "en"),
        "words one at a time": _program(query_programs.translate_singly, model, file),
        "words by command": _command("translate", model, *words, "--from", "en"),
        "words by dictionary": _command("dictionary", model, "--terms", file, "--from", "en"),
    }


def _numbered(texts: Sequence[str]) -> list[str]:
    return [f"{number}\t{text}" for number, text in enumerate(texts)]


def _report_costs(what: str, ways: dict[str, Work]) -> None:
    for way, work in ways.items():
        cost = work({})
        report(f"{what} {way}, CPU s", cost.cpu_seconds, beside=f"{cost.peak_megabytes:.0f} MB")


def search() -> None:
    _report_costs(f"{QUERIES:,} queries", searches(raw_model("zh"), {}))


def translate() -> None:
    _report_costs("translating", translations(raw_model("zh")))


def operations() -> None:
    """Call what the server calls, without HTTP."""
    from isogloss.server.operations import Operations

    started = time.process_time()
    server = Operations(load(raw_model("zh")), {})
    report("the server's start, CPU s", time.process_time() - started)
    pairs = list(zip(news("en"), news("zh"), strict=True))[:REQUESTS]
    terms = [(max(english.split(), key=len),) for english, _ in pairs]
    for operation, requests in (
        (server.translate_term, terms),
        (server.concordance, terms),
        (server.suggest, [pair[:1] for pair in pairs]),
        (server.check, pairs),
    ):
        started = time.process_time()
        for request in requests:
            with withholding_messages(), suppress(IsoglossError):
                operation(*request, source_lang="en")
        milliseconds = 1000 * (time.process_time() - started) / REQUESTS
        report(f"{operation.__name__}, CPU ms a request", milliseconds)


def main(*names: str) -> None:
    run_parts((search, translate, operations), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
