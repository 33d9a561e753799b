"""A real studio, in a process of its own, and a plain client for it."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import latchwork

TRAP = """
    #############
    #@..#...#...#
    #...>...D.G.#
    ##.##########
    #.k.#
    #####
"""
LEGEND = '[legend]\nk = { item = "lamp" }\nD = { terrain = "dark", needs = "lamp" }\n'


class Answer(NamedTuple):
    status: int
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)


class Client(NamedTuple):
    port: int
    server: subprocess.Popen | None = None
    token: str = ""

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def connection(self):
        return closing(HTTPConnection("127.0.0.1", self.port, timeout=90))

    def ask(self, path, headers=None, body=None, **query):
        target = f"{path}?{urlencode(query, doseq=True)}" if query else path
        with self.connection() as connection:
            connection.request("GET" if body is None else "POST", target, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, dict(response.getheaders()), response.read())


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "latchwork", "studio", *map(str, arguments), "--port", "0"]
    environment = os.environ | {"PYTHONPATH": str(Path(latchwork.__file__).parents[1])}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            printed = re.search(r"127\.0\.0\.1:(\d+)/#token=(\S+)", server.stdout.readline())
            yield Client(int(printed[1]), server, printed[2])
        finally:
            server.terminate()
