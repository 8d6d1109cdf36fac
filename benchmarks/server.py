"""Fifty clients at once for a minute, against a model of a million segments."""

import itertools
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from urllib.parse import quote

import psutil
import requests

from benchmarks.harness import report
from benchmarks.suggestions import large_model
from benchmarks.test_sets import news

CLIENTS = 50
SECONDS = 60
TIMEOUT_SECONDS = 60
MEMORY_READINGS = 6


def questions(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, dict | None]]:
    """Yield the path and body of each kind of request for each pair, in a random order."""
    for source, target in itertools.cycle(pairs):
        kinds = [
            (f"tmserver/en/de/unit/{quote(source, safe='')}", None),
            ("api/suggest", {"text": source}),
            ("api/translate_term", {"term": max(source.split(), key=len)}),
            ("api/concordance", {"term": "government"}),
            ("api/check", {"source": source, "translation": target}),
        ]
        yield from random.Random(source).sample(kinds, len(kinds))


def ask_until(end: float, url: str, pairs: list[tuple[str, str]]) -> list[tuple[bool, float]]:
    """Act as one client. List whether each request succeeded, and its seconds."""
    outcomes, session, asked = [], requests.Session(), questions(pairs)
    while (start := time.monotonic()) < end:
        path, body = next(asked)
        try:
            method = "POST" if body else "GET"
            is_ok = session.request(method, url + path, json=body, timeout=TIMEOUT_SECONDS).ok
        except requests.RequestException:
            is_ok = False
        outcomes.append((is_ok, time.monotonic() - start))
    return outcomes


def under_load(server: psutil.Popen, pairs: list[tuple[str, str]]) -> None:
    url = next(found for line in server.stderr if (found := re.search(r"http://\S+", line)))[0]
    report("start, CPU seconds", at_start := sum(server.cpu_times()[:2]))
    end, megabytes = time.monotonic() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(ask_until, end, url, pairs[n::CLIENTS]) for n in range(CLIENTS)]
        for _ in range(MEMORY_READINGS):
            time.sleep(SECONDS / MEMORY_READINGS)
            # The rest is the model's mapped files, which the system can drop.
            megabytes.append((server.memory_info().rss - server.memory_info().shared) / 1e6)
    are_ok, waits = zip(*itertools.chain(*(client.result() for client in clients)), strict=True)
    report("failed requests", are_ok.count(False), at_most=0, beside=f"of {len(are_ok):,}")
    cpu_seconds = sum(server.cpu_times()[:2]) - at_start
    report("CPU milliseconds a request", 1000 * cpu_seconds / len(are_ok))
    report("median wait, seconds", median(waits), beside=f"longest {max(waits):.1f}")
    readings = " ".join(f"{reading:.0f}" for reading in megabytes) + " MB"
    report("last memory over first", megabytes[-1] / megabytes[0], at_most=1.05, beside=readings)


def main() -> None:
    pairs = list(zip(news("en"), news("de"), strict=True))
    command = sys.executable, "-m", "isogloss", "serve", large_model(), "--port", "0"
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            under_load(server, pairs)
        finally:
            server.terminate()
