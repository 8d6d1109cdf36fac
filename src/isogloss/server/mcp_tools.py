"""The operations as tools of the Model Context Protocol."""

import functools
from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic_core import to_json, to_jsonable_python

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed
from isogloss.core.version import __version__
from isogloss.server.operations import Operations, SuggestAnswer
from isogloss.server.worker import InternalError, queued

_INSTRUCTIONS = (
    "These tools know the user's past translations, in the languages {}. Before you translate a "
    "text, call suggest and use its terms and matches. Afterwards, call check and mend what it "
    "finds. For a doubtful term, call translate_term or concordance."
)


def mcp_server(operations: Operations) -> MCPServer[Any]:
    instructions = _INSTRUCTIONS.format(listed(operations.space.languages))
    # At a lower level, the package logs the messages of errors, which quote the request.
    server = MCPServer(
        "isogloss", instructions=instructions, version=__version__, log_level="WARNING"
    )
    only_reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for operation in operations.offered:
        server.add_tool(_as_tool(operation), annotations=only_reads)
    return server


def _as_tool(operation: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(operation)
    async def tool(**arguments: Any) -> Any:
        try:
            answer = await queued(operation)(**arguments)
        except (IsoglossError, InternalError) as error:
            raise ToolError(str(error)) from None
        # An assistant pays for each token, so it reads the compact block where there is one.
        block = answer.prompt if isinstance(answer, SuggestAnswer) else ""
        content = TextContent(text=block or to_json(answer).decode())
        return CallToolResult(content=[content], structured_content=to_jsonable_python(answer))

    return tool
