"""The official client, talking to the real command."""

import asyncio
import json
import os

import pytest
from mcp import Client, StdioServerParameters, stdio_client

from tests.server.running import COMMAND


@pytest.mark.slow
def test_an_assistant_gets_what_http_gives_and_nothing_is_logged(model, glossary, ask, tmp_path):
    arguments = [*COMMAND[1:], str(model), "--glossary", str(glossary), "--mcp"]
    command = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    calls = {
        "translate_term": {"term": "slide"},
        "concordance": {"term": "Tabelle", "limit": 3},
        "suggest": {"text": "Delete the slide before the trend line."},
        "check": {"source": "Open the slide.", "translation": "Öffne die Folie."},
    }
    bad_calls = [("concordance", {"term": "zebra"}), ("suggest", {"text": "zebra " * 2000})]
    stray_output = []

    async def note(message):
        stray_output.append(message)

    async def converse(errors):
        async with Client(stdio_client(command, errors), message_handler=note) as client:
            answers = [await client.call_tool(*call) for call in [*bad_calls, *calls.items()]]
            return (await client.list_tools()).tools, answers

    with (log := tmp_path / "log").open("w") as errors:
        tools, (unknown, too_long, *answers) = asyncio.run(converse(errors))
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == calls.keys()
    assert unknown.is_error and "'zebra' does not occur" in unknown.content[0].text
    assert too_long.is_error and "at most 10000 characters" in too_long.content[0].text
    for (name, values), answer in zip(calls.items(), answers, strict=True):
        expected, text = ask(name, **values), answer.content[0].text
        assert answer.structured_content == expected
        assert text == expected["prompt"] if name == "suggest" else json.loads(text) == expected
    assert (stray_output, log.read_text()) == ([], "")
