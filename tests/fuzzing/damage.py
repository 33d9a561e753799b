"""Ways to damage a document: by its values, by its XML, by its words and by its bytes."""

import copy
import json
from random import Random
from xml.etree import ElementTree

NUMBERS = [-1, 0, 1, 2, 3, 7, 64, 255, 256, 511, 512, 513, 1000, 1024, 4096, 8192, 65536, 10**6]
NUMBERS += [2**31 - 1, 2**31 + 1, 2**32, 2**63, 10**30, -(10**6), -(2**40), 0.5, 1e-9, 1e308]
NUMBERS += [float("inf"), float("nan")]
TEXTS = ["", " ", "x", "key", "#", ".", "..", "not a or", "a\0b", "é\u202e<&\"'>", "z" * 300]
ODD = [None, True, [], [1], [2, 1], ["a"], [[]], {}, {"x": 1}, {"x": {}}, [{}], *NUMBERS[:5], "x"]


class Damager(Random):
    """A trial's random source. One that does no damage shows that the trial's input is valid."""

    def __init__(self, seed, damages):
        super().__init__(seed)
        self.times = self.choice([1, 1, 1, 2, 3]) if damages else 0

    def damaged(self, value, damage, *more):
        for _ in range(self.times):
            value = damage(self, value, *more)
        return value

    def damage_one(self, *paths):
        path = self.choice(paths)
        content = path.read_bytes()
        by_tree = {b"{": by_json, b"<": by_xml}.get(content[:1], by_bytes)
        path.write_bytes(self.damaged(content, by_tree if self.randrange(8) else by_bytes))


def _slots(value, path=()):
    """Every container within a value and each of its keys, under a path that ignores indexes."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        inner = (*path, key if isinstance(key, str) else None)
        yield inner, value, key
        yield from _slots(value[key], inner)


def _like(random, value, others):
    """A value of the same type: an extreme one, a near one, or one from elsewhere in the file."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return random.choice([*random.sample(NUMBERS, 5), value + 1, value - 1, value * 2, -value])
    kindred = [other for other in others if type(other) is type(value)]
    if isinstance(value, str):
        near = by_bytes(random, value.encode()).decode(errors="replace")
        return random.choice([random.choice(TEXTS), random.choice(kindred), near])
    return random.choice(kindred)


def by_values(random, document):
    """A tree with one value changed, dropped or repeated. Long lists count no more than a key."""
    document, kinds = copy.deepcopy(document), {}
    for path, container, key in _slots(document):
        kinds.setdefault(path, []).append((container, key))
    if not kinds:
        return document
    container, key = random.choice(random.choice(list(kinds.values())))
    others = [holder[at] for slots in kinds.values() for holder, at in slots[:9]]
    match random.randrange(10):
        case 0:
            del container[key]
        case 1 if isinstance(container, list):
            container.insert(key, copy.deepcopy(container[key]))
        case 1 | 2:
            container[key] = copy.deepcopy(random.choice(ODD))
        case _:
            container[key] = copy.deepcopy(_like(random, container[key], [container[key], *others]))
    return document


def by_json(random, content):
    return json.dumps(by_values(random, json.loads(content))).encode()


def by_xml(random, content):
    root = ElementTree.fromstring(content)
    parents = {child: parent for parent in root.iter() for child in parent}
    elements = list(root.iter())
    element = random.choice(elements)
    words = [word for each in elements for word in each.attrib.values()]
    names = [name for each in elements for name in each.attrib]
    match random.randrange(12):
        case 0 if element in parents:
            parents[element].remove(element)
        case 1:
            random.choice([element, parents.get(random.choice(elements), root)]).append(
                copy.deepcopy(element)
            )
        case 2:
            element.tag = random.choice(elements).tag
        case 3 if element.text:
            element.text = "".join(filter(str.isprintable, _like(random, element.text, words)))
        case 4 if element.attrib:
            del element.attrib[random.choice(list(element.attrib))]
        case draw if names:
            name = random.choice(names if draw == 5 else list(element.attrib) or names)
            old = element.get(name, "1")
            new = _like(random, int(old) if old.isdecimal() else old, words or [old])
            element.set(name, "".join(filter(str.isprintable, str(new))))
    return ElementTree.tostring(root)


def by_words(random, text, words):
    """A line with one word changed, added or dropped, or with a stretch said many times."""
    parts = text.split(" ")
    at = random.randrange(len(parts))
    word = random.choice([*words, *words, str(random.choice(NUMBERS)), random.choice(TEXTS)])
    parts[at : at + 1] = random.choice(
        [[word], [word, parts[at]], [], parts[at : at + 2] * random.choice([2, 40, 2000])]
    )
    return " ".join(parts)


def by_bytes(random, content):
    """Content cut short, or with a stretch dropped, repeated, or overwritten."""
    at = random.randrange(len(content) + 1)
    end = at + random.choice([1, 1, 1, 2, 9, 60])
    other = random.randrange(len(content) + 1)
    stretch = [b"", content[at:end] * random.choice([2, 30, 900]), random.randbytes(1)]
    stretch += [content[other : other + end - at]] * 3
    return content[:at] + (random.choice(stretch) + content[end:] if random.randrange(20) else b"")
