import pytest

from latchwork.phrases import suggestion

KNOWN = ["loops", "loot", "key", "core_rooms", "abilities", "weight", "hall", "corridors", "goal"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("lot", "loot"),
        ("kye", "key"),
        ("keys", "key"),
        ("LOOPS", "loops"),
        ("loop", "loops"),
        ("wieght", "weight"),
        ("eight", "weight"),
        ("ogal", "goal"),
        ("ability", "abilities"),
        ("coridor", "corridors"),
        ("Core Room", "core_rooms"),
        ("corerooms", "core_rooms"),
        ("rooms", "core_rooms"),
    ],
)
def test_a_likely_word_is_suggested(typed, meant):
    assert suggestion(typed, KNOWN) == f"; did you mean {meant!r}?"


@pytest.mark.parametrize(
    "typed",
    ["floors", "boss", "wall", "width", "doors", "shop", "gold", "keyboard", "k", "", "___"],
)
def test_another_word_gets_no_suggestion(typed):
    assert suggestion(typed, KNOWN) == ""
