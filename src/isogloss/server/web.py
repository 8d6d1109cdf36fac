"""The HTTP application: the page, the JSON interface and tmserver, behind the guards."""

import inspect
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pydantic
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed
from isogloss.core.version import __version__
from isogloss.formats.page import render_page
from isogloss.server.guards import Guard, refuse
from isogloss.server.operations import Operations
from isogloss.server.settings import LARGEST_BODY, LONGEST_TERM, LONGEST_TEXT
from isogloss.server.tmserver import tmserver_routes
from isogloss.server.worker import InternalError, queued

_SECONDS_TO_STOP = 5
"""A client that never finishes its request must not keep the server alive."""


class Refusal(pydantic.BaseModel):
    detail: str


def web_app(operations: Operations, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="isogloss",
        version=__version__,
        max_body_size=LARGEST_BODY,
        responses={422: {"model": Refusal}},
        # Their pages load scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        # Traces would hold tmserver's paths, and so users' text.
        telemetry={"exclude": lambda scope: True, "auto_configure": False},
    )
    app.add_middleware(Guard, token=token)
    for kind in (RequestValidationError, IsoglossError, InternalError):
        app.add_exception_handler(kind, _explain)
    page = render_page(
        "isogloss.server",
        "serve.html",
        directions=operations.directions,
        longest_term=LONGEST_TERM,
        longest_text=LONGEST_TEXT,
    )

    @app.get("/", include_in_schema=False)
    async def show_page() -> HTMLResponse:
        return HTMLResponse(page)

    @app.get("/api/languages", operation_id="languages")
    async def languages() -> list[str]:
        """List the codes of the model's languages."""
        return list(operations.space.languages)

    for operation in operations.offered:
        _add_operation(app, operation)
    app.include_router(tmserver_routes(operations))
    return app


def _add_operation(app: FastAPI, operation: Callable[..., Any]) -> None:
    """Offer an operation under its name. Its arguments come as one JSON object, with no others."""
    name, signature = operation.__name__, inspect.signature(operation)
    fields: dict[str, Any] = {
        field.name: (field.annotation, ... if field.default is field.empty else field.default)
        for field in signature.parameters.values()
    }
    config = pydantic.ConfigDict(extra="forbid")
    request_type = pydantic.create_model(f"{name}_request", __config__=config, **fields)

    @app.post(
        f"/api/{name}",
        name=name,
        operation_id=name,
        description=inspect.getdoc(operation),
        response_model=signature.return_annotation,
    )
    async def answer(arguments: request_type) -> Any:  # type: ignore[valid-type]
        return await queued(operation)(**dict(arguments))


async def _explain(request: Request, error: Exception) -> JSONResponse:
    """Answer an error with one line that names its cause."""
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return refuse(422, listed(faults))
    return refuse(500 if isinstance(error, InternalError) else 422, str(error))


def run_app(app: FastAPI, listener: socket.socket) -> None:
    """Answer until the process is interrupted."""
    config = uvicorn.Config(
        app,
        # The access log would hold tmserver's paths, and so users' text.
        access_log=False,
        log_config=None,
        # Unlike httptools, h11 limits the size of a request's path and headers.
        http="h11",
        h11_max_incomplete_event_size=LARGEST_BODY,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
