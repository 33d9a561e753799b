import json
from itertools import product

import msgspec
import pytest

import latchwork
from latchwork import BadInput
from latchwork.formats.level_json import level_json
from latchwork.formats.requirement_data import requirement_data
from latchwork.logic.requirements import parse
from tests.formats.drawn_levels import keep


def met(rule, held):
    if "all" in rule:
        return all(met(part, held) for part in rule["all"])
    if "any" in rule:
        return any(met(part, held) for part in rule["any"])
    return not held[rule["off"]] if "off" in rule else held[rule["has"]] >= rule["count"]


@pytest.mark.parametrize(
    "text",
    ["", "always", "never", "a", "not c", "a or b >= 2 and not c", "(a or b) and (c or b>=2)"],
)
def test_the_data_means_what_the_text_does(text):
    rule = json.loads(msgspec.json.encode(requirement_data(text)))
    for counts in product(range(3), repeat=3):
        held = dict(zip("abc", counts, strict=True))
        assert met(rule, held) == parse(text).met(held)


def test_every_text_of_a_level_has_its_data():
    level = keep()
    texts = {text for way in level.passages for text in (way.forward, way.back)}
    texts |= {kind.needs for kind in level.terrain if kind.needs}
    assert len(texts) > 2
    assert json.loads(level_json(level))["requirements"].keys() == texts


def test_edited_text_counts_and_data_that_contradicts_it_is_refused(tmp_path):
    stored, path = (
        json.loads(level_json(latchwork.load("crypt").generate(1))),
        tmp_path / "level.json",
    )
    stored["doors"][0]["forward"] = "wand"
    path.write_text(json.dumps(stored))
    assert latchwork.load_level(path).doors[0].forward == "wand"
    stored["requirements"]["wand"] = {"all": []}
    path.write_text(json.dumps(stored))
    with pytest.raises(BadInput, match="requirements: the data for 'wand' differs"):
        latchwork.load_level(path)
