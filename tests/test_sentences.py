"""Every failure's code has a sentence that its facts fill, and every sentence has a failure."""

import ast
import tomllib
from pathlib import Path
from string import Formatter

import latchwork

SOURCE = Path(latchwork.__file__).parent
SENTENCES = {
    f"{file.stem}.{name}": sentence
    for file in (SOURCE / "sentences").glob("*.toml")
    for name, sentence in tomllib.loads(file.read_text("utf-8")).items()
}
TREES = {file: ast.parse(file.read_text("utf-8")) for file in SOURCE.rglob("*.py")}


def texts(tree):
    return {n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and type(n.value) is str}


def failures():
    """Each literal code that is given to `Failure`, and the facts that go with it."""
    for file, tree in TREES.items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) == "Failure":
                facts = {keyword.arg for keyword in call.keywords}
                if len(call.args) > 1:
                    facts.add("rooms")
                if None in facts:  # The keys of `**facts` are written somewhere in the file.
                    keywords = (n.arg for n in ast.walk(tree) if isinstance(n, ast.keyword))
                    facts |= {*texts(tree), *keywords}
                for code in texts(call.args[0]):
                    yield f"{file.name}:{call.lineno}", code, facts


def placeholders(sentence):
    fields = (field for _, field, _, _ in Formatter().parse(sentence) if field is not None)
    return {field.partition(".")[0].partition("[")[0] for field in fields}


def test_every_code_has_a_sentence():
    assert [(where, code) for where, code, _ in failures() if code not in SENTENCES] == []


def test_the_facts_fill_every_placeholder():
    unfilled = [
        (where, code, missing)
        for where, code, facts in failures()
        if (missing := placeholders(SENTENCES.get(code, "")) - facts)
    ]
    assert unfilled == []


def test_every_sentence_is_used():
    assert SENTENCES.keys() - set().union(*map(texts, TREES.values())) == set()
