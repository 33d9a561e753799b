"""What tomlkit would not keep of a text: the order of its headers, and a removed key's comments."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

_STRINGS = (
    r'"""(?:\\.|[^\\])*?"{3,5}',
    r"'''.*?'{3,5}",
    r'"(?:\\.|[^"\\])*"',
    r"'[^']*'",
)
_LINE = re.compile(rf"((?:{'|'.join(_STRINGS)}|[^#\n])*+)(#[^\n]*)?\n", re.S)
_NUMBER = "#\U0010fffd"
"""It begins a comment of ours. Its second character is one for private use."""


class _TomlLine(NamedTuple):
    """A string of several lines is all in one of these, so no comment is put inside it."""

    code: str
    comment: str

    def commented_out(self) -> "_TomlLine":
        """The code stays, or the comment would seem to be about the next line."""
        if not self.code.strip():
            return self
        return _TomlLine("", re.sub(r"(?m)^([ \t]*)", r"\1# ", self.code) + self.comment)


def numbered(text: str) -> str:
    """A number after each header, since tomlkit gathers the parts of a list such as `[[area]]`."""
    return "\n".join(
        code + comment + (f"{_NUMBER}{number}" if code.lstrip().startswith("[") else "")
        for number, (code, comment) in enumerate(_lines(text))
    )


def in_numbered_order(text: str) -> str:
    """Without the numbers. A new header stays below the one that it follows."""
    parts, number = defaultdict[int, str](str), 0
    for line in text.removesuffix("\n").split("\n"):
        written, _, mark = line.partition(_NUMBER)
        number = int(mark or number)
        parts[number] += f"{written}\n"
    return "".join(parts[number] for number in sorted(parts))


def with_lost_comments(old: str, new: str) -> str:
    """The new text, in which each line of the old one that lost its comment is commented out."""
    before, after = _lines(old), _lines(new)
    lost = Counter(line.comment.strip() for line in before)
    lost.subtract(line.comment.strip() for line in after)
    lines: list[_TomlLine] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        changed = Counter(line.comment.strip() for line in after[new_start:new_end])
        for line in () if tag == "equal" else before[start:end]:
            changed[comment := line.comment.strip()] -= 1
            if comment and lost[comment] > 0 > changed[comment]:
                lost[comment] -= 1
                lines.append(line.commented_out())
        lines += after[new_start:new_end]
    return "\n".join(map("".join, lines))


def _lines(text: str) -> list[_TomlLine]:
    return [_TomlLine(*found) for found in _LINE.findall(f"{text}\n")]
