"""Starts the server."""

import ipaddress
import os
import socket
from typing import Unpack

from isogloss.api.options import ServeOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError, import_extra, os_errors
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath, warn_of_unused
from isogloss.lexicon.settings import GlossaryFileSettings
from isogloss.server.glossaries import read_glossaries
from isogloss.server.settings import SHORTEST_TOKEN, TOKEN_VARIABLE, ServeSettings
from isogloss.space.space import Space, as_space
from isogloss.terminology.glossaries.files import GlossaryLike


@public(ServeSettings, GlossaryFileSettings)
def serve(
    model: Space | StrPath,
    *,
    glossary: GlossaryLike | None = None,
    mcp: bool = False,
    **options: Unpack[ServeOptions],
) -> None:
    """Answer over HTTP until interrupted or, with `mcp`, on standard input until it ends.

    If the environment has ISOGLOSS_TOKEN, every request over HTTP must give its value.
    """
    for module in ("mcp",) if mcp else ("fastapi", "uvicorn"):
        import_extra(module, "serve")
    from isogloss.server.operations import Operations

    space, encoding = as_space(model), GlossaryFileSettings.pick(options).glossary_encoding
    if len(space) < 2:
        raise IsoglossError(f"the model has only {listed(space)}; a server needs two languages")
    glossaries = {} if glossary is None else read_glossaries(glossary, space.languages, encoding)
    if mcp:
        from isogloss.server.mcp_tools import mcp_server

        warn_of_unused(options, option("mcp", True), GlossaryFileSettings)
        mcp_server(Operations(space, glossaries)).run()
        return
    from isogloss.server.web import run_app, web_app

    token = _read_token()
    with _listen(ServeSettings.pick(options), has_token=bool(token)) as listener:
        app = web_app(Operations(space, glossaries), token)
        host, port, *_ = listener.getsockname()
        log.info("serving on http://%s:%s/", f"[{host}]" if ":" in host else host, port)
        run_app(app, listener)


def _read_token() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if 0 < len(token) < SHORTEST_TOKEN:
        raise IsoglossError(f"{TOKEN_VARIABLE} must have at least {SHORTEST_TOKEN} characters")
    return token or None


def _listen(settings: ServeSettings, has_token: bool) -> socket.socket:
    """Open the port. An address that other machines can reach is refused without a token."""
    host, port = settings.host, settings.port
    with os_errors("listen on", f"{host}, port {port}"):
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (has_token or ipaddress.ip_address(address[0]).is_loopback):
            raise IsoglossError(
                f"other machines can reach {option('host', host)}, so it needs a token: set "
                f"{TOKEN_VARIABLE} to a secret of at least {SHORTEST_TOKEN} characters"
            )
        listener = socket.create_server(address, family=family)
    # Otherwise an answer's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
