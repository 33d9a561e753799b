import pytest

from latchwork.planning.progression import MAX_LOCKS, MAX_SWITCHES, Progression


@pytest.mark.parametrize(
    ("settings", "key", "words"),
    [
        ({"abilities": ("high jump",)}, "progression.abilities", "is no name"),
        ({"abilities": ("never",)}, "progression.abilities", "is no name"),
        ({"abilities": ("bow",), "optional": ("bow",)}, "progression.optional", "listed twice"),
        ({"abilities": ("key",), "keys": 1}, "progression.abilities", "small keys"),
        ({"optional": ("treasure",)}, "progression.optional", "side areas"),
        ({"switches": ("lamp",)}, "progression.switches", "also an item in `has`"),
        ({"keys": MAX_LOCKS + 1}, "progression", "past the limit of 200"),
        ({"switches": MAX_SWITCHES + 1}, "progression.switches", "past the limit of 12"),
    ],
)
def test_a_mistake_is_told_with_its_key(settings, key, words):
    [(found, message)] = Progression(**settings).faults(has=("lamp",))
    assert found == key
    assert words in message


def test_settings_at_the_limit_have_no_faults():
    assert not list(Progression(keys=MAX_LOCKS - MAX_SWITCHES, switches=MAX_SWITCHES).faults())


def test_counted_switches_get_names_that_no_item_has():
    names = Progression(abilities=("blue",), switches=7).switch_names
    assert names == ("red", "green", "yellow", "purple", "orange", "switch_7", "switch_8")
