"""The endpoints and the guards, as an engine or another site meets them."""

import io
import json
import os
import re
import select
import socket
import sys
import threading
from pathlib import Path

import pytest
from PIL import Image

import latchwork
from latchwork.formats import find_recipe
from latchwork.formats.level_json import parse_level
from latchwork.studio.server import ENDPOINTS, MAX_BODY_BYTES, STATIC, Server, Studio, listen
from latchwork.studio.workspace import OpenedFile
from tests.studio.serving import Client, serving

SLOW = "/api/gallery?set=grow.core_rooms=15000&seeds=" + ",".join(map(str, range(48)))


@pytest.mark.parametrize("seed", [7, "a b/ü", 2**70])
def test_an_engine_gets_the_level_that_generate_makes(studio, seed):
    answer = studio.ask("/api/level", seed=seed, set=["grow.core_rooms=30", "progression.keys=1"])
    overrides = {"grow.core_rooms": 30, "progression.keys": 1}
    level = latchwork.load("crypt").generate(seed, overrides=overrides)
    assert parse_level(answer.content.decode(), Path()) == level


def test_the_plan_and_the_proof_are_there_too(studio):
    assert studio.ask("/api/plan", set="progression.keys=1").json["consumable"] == ["key"]
    assert studio.ask("/api/check").json["softlock_free"] is True


def test_a_request_just_after_a_save_has_the_new_file(studio, folder):
    recipe = folder / "crypt.toml"
    before = len(studio.ask("/api/level").json["rooms"])
    recipe.write_text(recipe.read_text().replace("core_rooms = 26", "core_rooms = 100"))
    assert len(studio.ask("/api/level").json["rooms"]) > 100 > before
    recipe.unlink()
    assert "cannot be read" in studio.ask("/api/level").json["message"]


def test_a_game_is_played_by_sending_back_the_state_of_a_choice(studio):
    choice = studio.ask("/api/play", body="null").json["choices"][0]
    turn = studio.ask("/api/play", body=json.dumps(choice["after"])).json
    assert turn["state"]["at"] == choice["tiles"][-1]


def test_a_room_has_a_picture(studio):
    assert Image.open(io.BytesIO(studio.ask("/api/room", name="chapel").content)).format == "PNG"


@pytest.mark.parametrize(
    ("target", "status", "words"),
    [
        ("/api/level?sede=1", 400, "did you mean 'seed'"),
        ("/api/level?stage=x", 400, "stage counts from 1"),
        ("/api/level?seed=" + "9" * 5000, 400, "limit"),
        ("/api/level?" + "set=grow.core_rooms=30&" * 65, 400, "limit"),
        ("/api/gallery?seeds=" + "1," * 48, 400, "limit"),
        ("/api/download", 400, "'format' is missing"),
        ("/api/download?format=exe", 422, "no format 'exe'"),
        ("/api/level?stage=2", 422, "no stage 2"),
        ("/api/level?set=grow.core_room=3", 422, "did you mean 'core_rooms'"),
        ("/api/level?set=grow.core_rooms=[", 422, "not valid TOML"),
        ("/api/level?set=progression.keys=150&set=grow.core_rooms=3", 422, "impossible"),
        ("/api/level?set=include=['other.toml']", 422, "sets only the keys of"),
        ("/api/level?set=art.tileset='other.tsx'", 422, "sets only the keys of"),
        ("/api/room?name=../crypt.toml", 422, "no room"),
        ("/api/replay?attempt=99", 422, "not recorded"),
    ],
    ids=lambda value: str(value)[:44],
)
def test_a_bad_request_gets_the_reason(studio, target, status, words):
    answer = studio.ask(target)
    assert (answer.status, words in answer.json["message"]) == (status, True), answer.json


@pytest.mark.parametrize(
    "body",
    ["{", '{"at": [-5, 9999]}', '{"at": [0, 0]}', "[" * 9999, " " * (MAX_BODY_BYTES + 1)],
    ids=lambda body: body[:12],
)
def test_a_bad_state_of_play_is_refused(studio, body):
    assert studio.ask("/api/play", body=body).json["error"] == "bad_input"


@pytest.mark.parametrize("path", ["/", "/api/level", "/api/events", "/static/main.js"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.com"}, 400),
        ({"Host": "localhost.example.com"}, 400),
        ({"Host": ""}, 400),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(studio, path, headers, status):
    assert studio.ask(path, headers).status == status


def test_the_page_answers_to_localhost_and_to_a_link(studio):
    own = f"localhost:{studio.port}"
    assert studio.ask("/api/level", {"Host": own, "Origin": f"http://{own}"}).status == 200
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    answer = studio.ask("/", link)
    assert answer.status == 200
    assert "default-src 'self'" in answer.headers["content-security-policy"]
    assert studio.ask("/api/level", link).status == 403


@pytest.mark.parametrize(
    "path", ["/crypt.toml", "/static/../server.py", "/static/%2e%2e/server.py", "/static/"]
)
def test_only_the_studios_own_assets_are_served(studio, path):
    assert studio.ask(path).status == 404


def test_the_assets_load_nothing_from_elsewhere_and_write_no_markup():
    text = "".join(path.read_text("utf-8") for path in STATIC.iterdir())
    assert set(re.findall(r"https?://[^\"' ]+", text)) == {"http://www.w3.org/2000/svg"}
    assert not re.search("innerHTML|outerHTML|insertAdjacentHTML", text)


def test_each_endpoint_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "studio.md").read_text("utf-8")
    assert [path for path in [*ENDPOINTS, "/api/play", "/api/events"] if path not in manual] == []


def test_slow_work_blocks_nothing_else(studio):
    with studio.connection() as slow:
        slow.request("GET", SLOW)
        assert studio.ask("/api/level").status == 200
        slow.sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            slow.sock.recv(1)


@pytest.mark.skipif(sys.platform != "linux", reason="the workers are found through /proc")
def test_a_busy_worker_does_not_outlive_a_server_that_is_killed():
    with serving("crypt") as studio, studio.connection() as slow:
        slow.request("GET", SLOW)
        studio.ask("/api/level")
        lists = Path(f"/proc/{studio.server.pid}/task").glob("*/children")
        workers = [os.pidfd_open(int(pid)) for file in lists for pid in file.read_text().split()]
        studio.server.kill()
    assert workers
    for worker in workers:
        assert select.select([worker], [], [], 20)[0]
        os.close(worker)


def test_work_is_ended_at_the_limit_of_time():
    server = Server(Studio(OpenedFile(find_recipe("crypt")), seconds=0.3))
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            answer = Client(listener.getsockname()[1]).ask(SLOW)
        finally:
            server.should_exit = True
            thread.join()
    assert (answer.status, answer.json["error"]) == (503, "limit")


def test_the_command_refuses_a_missing_recipe_and_a_port_in_use(command):
    status, _, message = command("studio", "crpyt")
    assert (status, "did you mean 'crypt'" in message) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, message = command("studio", "crypt", "--port", taken.getsockname()[1])
    assert (status, "cannot be used" in message) == (2, True)
