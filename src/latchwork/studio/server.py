"""The studio's web server: its routes, and running it on loopback."""

import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import anyio
import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route

from latchwork.errors import BadInput
from latchwork.studio.guards import Guard, WriteToken
from latchwork.studio.queries import read_query
from latchwork.studio.saving import save
from latchwork.studio.watching import Watch
from latchwork.studio.workers import MAX_SECONDS, Reply, WorkerPool, failure, refused
from latchwork.studio.workspace import LevelSpec, OpenedFile

HOST, DEFAULT_PORT = "127.0.0.1", 8717
MAX_BODY_BYTES = 1 << 20
STATIC = Path(__file__).with_name("static")

# Systems disagree on these, and a browser refuses a module with the wrong type.
_MEDIA = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
ENDPOINTS: dict[str, tuple[str, ...]] = {
    "/api/level": ("level",),
    "/api/plan": ("plan",),
    "/api/check": ("check",),
    "/api/download": ("download", "format"),
    "/api/formats": ("formats",),
    "/api/recipe": ("about",),
    "/api/edited": ("edited_recipe", "version"),
    "/api/kit": ("kit",),
    "/api/room": ("room_picture", "name"),
    "/api/art": ("art",),
    "/api/gallery": ("gallery", "seeds"),
    "/api/replay": ("replay", "attempt"),
    "/api/sheet": ("sheet",),
    "/api/diagram": ("plan_diagram",),
    "/api/opening": ("opening",),
    "/api/plays": ("plays",),
}
"""The function of `answers` for each path, followed by the names of its extra parameters."""


class Studio:
    """The web application for one file. `seconds` is the most that a request may take."""

    def __init__(self, source: OpenedFile, seconds: float = MAX_SECONDS) -> None:
        self._source, self._workers, self._watch = source, WorkerPool(seconds), Watch(source.path)
        self.token = WriteToken()
        # Each asset has a route of its own, so no part of a request ever becomes a path.
        assets = {f"/static/{p.name}": p for p in STATIC.iterdir() if p.suffix in _MEDIA}
        routes = [
            *(Route(url, partial(_asset, path)) for url, path in assets.items()),
            *(Route(url, partial(self._answer, call)) for url, call in ENDPOINTS.items()),
            Route("/", partial(_asset, STATIC / "index.html")),
            Route("/api/play", partial(self._answer, ("play",)), methods=["POST"]),
            Route("/api/save", self._save, methods=["POST"]),
            Route("/api/events", self._events),
        ]
        self.app = Starlette(routes=routes, middleware=[Middleware(Guard)], lifespan=self._lifespan)

    def close(self) -> None:
        """End the streams and the work, for which the server would otherwise wait."""
        self._watch.close()
        self._workers.stop()

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._watch.run, self._folders)
            tasks.start_soon(self._folders)  # So that a second worker is warm when it is needed.
            yield
            tasks.cancel_scope.cancel()

    async def _folders(self) -> list[str]:
        spec, revision = LevelSpec(self._source), self._watch.revision
        reply = await self._workers.answer("folders", revision, (spec,), anyio.sleep_forever)
        return msgspec.json.decode(reply.content, type=list[str]) if reply.status == 200 else []

    async def _answer(self, call: tuple[str, ...], request: Request) -> Response:
        name, *own = call
        try:
            arguments = read_query(request.query_params, self._source, own)
            if name == "play":
                arguments += (await _body(request),)
        except BadInput as error:
            return _response(refused(error, 400))
        except ClientDisconnect:
            return Response(status_code=400)
        left = partial(_wait_for_disconnect, request)
        return _response(await self._workers.answer(name, self._watch.revision, arguments, left))

    async def _save(self, request: Request) -> Response:
        if not self.token.is_in(request.headers):
            advice = "to save, open the address that the studio printed in its terminal"
            return _response(failure(403, "no_token", advice))
        edited = await self._answer(ENDPOINTS["/api/edited"], request)
        if edited.status_code != 200:
            return edited
        # Not in a worker, which can be ended half way, or run beside another that saves.
        try:
            save(self._source.path, bytes(edited.body), request.query_params["version"])
        except BadInput as error:
            return _response(refused(error))
        return _response(Reply(b"{}"))

    async def _events(self, request: Request) -> Response:
        lines = (f"retry: 1000\ndata: {number}\n\n" async for number in self._watch.revisions())
        return StreamingResponse(lines, media_type="text/event-stream")


async def _asset(path: Path, request: Request) -> Response:
    return FileResponse(path, media_type=_MEDIA[path.suffix])


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_BODY_BYTES:
            raise BadInput(f"the request's body is past the limit of {MAX_BODY_BYTES >> 20} MiB")
    return body


async def _wait_for_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _response(reply: Reply) -> Response:
    attachment = {"Content-Disposition": f'attachment; filename="{reply.file_name}"'}
    return Response(
        reply.content, reply.status, attachment if reply.file_name else {}, reply.media_type
    )


def listen(port: int | None) -> socket.socket:
    """A socket on loopback. With no port given, the default one or else any that is free."""
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise BadInput(f"port {port} cannot be used: {os.strerror(error.errno or 0)}") from None


class Server(uvicorn.Server):
    def __init__(self, studio: Studio) -> None:
        quiet = uvicorn.Config(
            studio.app, log_level="warning", ws="none", timeout_graceful_shutdown=1
        )
        super().__init__(quiet)
        self._studio = studio
        # It would warn about each worker that is ended at shutdown.
        logging.getLogger("asyncio").setLevel(logging.ERROR)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._studio.close()
        await super().shutdown(sockets)
