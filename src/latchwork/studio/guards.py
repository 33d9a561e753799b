"""Only this machine's own programs, and the studio's own page, may ask anything of the server."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.I)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guard:
    """Another site can reach loopback through the user's browser, by its own name (DNS rebinding)
    or by ours. The first shows in `Host`, and the second in `Origin` or `Sec-Fetch-Site`.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)


class WriteToken:
    """Any program of this machine can ask the server, but only one that has this may write."""

    def __init__(self) -> None:
        self.text = secrets.token_urlsafe(24)

    def is_in(self, headers: Headers) -> bool:
        given = headers.get("authorization", "")
        return secrets.compare_digest(given.encode(), f"Bearer {self.text}".encode())


def _refusal(headers: Headers, path: str) -> PlainTextResponse | None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return PlainTextResponse("The studio answers only to 127.0.0.1 and localhost.", 400)
    is_foreign = headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower()
    # A link to the page is harmless, wherever it is followed from.
    is_link = path == "/" and headers.get("sec-fetch-dest") == "document"
    is_own = headers.get("sec-fetch-site") in (None, "none", "same-origin")
    if is_foreign or not (is_link or is_own):
        return PlainTextResponse("The studio does not answer other sites.", 403)
    return None
