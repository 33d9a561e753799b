import json
import subprocess
import sys
from io import BytesIO

import pytest

import latchwork
from latchwork import serving
from latchwork.formats.level_json import level_json
from latchwork.serving import MAX_REQUEST_BYTES, LevelServer

COMMAND = [sys.executable, "-m", "latchwork", "serve", "crypt", "--set", "grow.core_rooms=25"]


@pytest.fixture(scope="module")
def server():
    return LevelServer("crypt", {"grow.core_rooms": 25})


def answers(server, requests):
    server.run(BytesIO(requests), written := BytesIO())
    return [json.loads(line) for line in written.getvalue().splitlines()]


def crypt(seed, rooms=25):
    level = latchwork.load("crypt", overrides={"grow.core_rooms": rooms}).generate(seed)
    return json.loads(level_json(level))


def test_a_set_holds_for_its_own_request_alone(server):
    requests = b'{"seed": 7, "set": {"grow.core_rooms": 32}}\n{"seed": "7", "stage": 1}'
    assert answers(server, requests) == [crypt(7, rooms=32), crypt(7)]


def test_requests_may_be_written_as_engines_write_them(server):
    request = (
        b'\xef\xbb\xbf{"seed": 7.0, "stage": 1.0, "set": {"grow.core_rooms": 32.0}}\r\n\r\n \n'
    )
    assert answers(server, request) == [crypt(7, rooms=32)]


def test_a_drawn_seed_is_in_the_answer(server):
    [level] = answers(server, b"{}")
    assert level == crypt(level["seed"])


@pytest.mark.parametrize("id", [0, None, "é\n", [1.5, {"a": 10**30}]])
def test_an_id_comes_back_with_a_level_or_an_error(server, id):
    for request in {"id": id, "seed": 1}, {"seed": [], "id": id}:
        answer = server.answer(json.dumps(request, indent=1))
        assert (json.loads(answer)["id"], b"\n" in answer) == (id, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"{seed: 7}", "a line of JSON"),
        (b'{"id": "\xff\x00"}', "UTF-8"),
        (b"[7]", "Expected `object`"),
        (b'{"set": ' + b"[" * 100_000, "a line of JSON"),
        (b'{"seed": "' + b"x" * 3 * MAX_REQUEST_BYTES + b'"}', "limit of 1 MiB"),
        (b" " * MAX_REQUEST_BYTES, "limit of 1 MiB"),
        (b'{"sede": 7}', "did you mean 'seed'"),
        (b'{"seed": true}', "seed: expected an integer or text"),
        (b'{"seed": 1.5}', "seed: expected an integer or text"),
        (b'{"seed": "\\ud800"}', ""),
        (b'{"seed": ' + b"9" * 5000 + b"}", "seed"),
        (b'{"stage": "1"}', "stage: expected an integer"),
        (b'{"stage": 0}', "there is no stage 0"),
        (b'{"set": []}', "set: expected an object"),
        (b'{"set": {"grow.core_room": 9}}', "core_rooms"),
        (b'{"set": {"include": ["absent.toml"]}}', "matches no file"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_it_outlives_a_bad_request(server, line, words):
    error, level = answers(server, line + b'\n{"seed": 1}\n')
    assert (error["error"], level["seed"]) == ("BadInput", 1)
    assert words in error["message"]


def test_an_error_has_its_kind(server, monkeypatch, capsys):
    [error] = answers(server, b'{"set": {"room.stair.min": 500}}')
    assert error["error"] == "Impossible"
    monkeypatch.setattr(serving, "level_fields", lambda level: 1 / 0)
    assert [each["error"] for each in answers(server, b"{}\n{}")] == ["InternalError"] * 2
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_the_command_answers_at_once_and_ends_with_its_input():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for request, expected in (b'{"seed": 3}', "latchwork-level"), (b"?", None):
            process.stdin.write(request + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline()).get("format") == expected
        process.stdin.close()
        assert (process.wait(), process.stdout.read()) == (0, b"")


def test_the_command_ends_quietly_when_the_game_stops_reading():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"?\n")
        process.stdin.flush()
        assert (process.wait(), process.stderr.read()) == (0, b"")
