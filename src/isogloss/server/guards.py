"""Who may ask: refuses other hosts' names, other origins, and requests without the token."""

import base64
import re
import secrets
from collections.abc import Mapping

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
"""A browser may neither keep an answer on disk nor put it into another site's page."""
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="isogloss", charset="UTF-8"'}
"""Makes a browser ask for the token, as a password."""


class Guard:
    """ASGI middleware. It decides by a request's headers, before any body is read."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        # Any site can point its name at this machine, but a browser will not give it the token.
        if not self.token and not _LOOPBACK_HOST.fullmatch(headers.get("host", "")):
            return refuse(403, "without a token, the server answers only to localhost")
        if _is_from_another_origin(headers, scope["path"]):
            return refuse(403, "requests from another site's page are refused")
        if self.token and not secrets.compare_digest(_given_token(headers), self.token.encode()):
            return refuse(401, "give the token, as a bearer token or as the password", _CHALLENGE)
        return None


def refuse(status: int, cause: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": cause}, status, headers)


def _is_from_another_origin(headers: Headers, path: str) -> bool:
    """Tell whether another site made a browser ask. It may only link to the page."""
    if "origin" in headers:
        return headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()
    is_link = path == "/" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link


def _given_token(headers: Headers) -> bytes:
    """Read a bearer token, or the password of Basic authentication, which fits into a URL."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip().encode("latin-1")
    try:
        return base64.b64decode(credentials).partition(b":")[2]
    except ValueError:
        return b""
