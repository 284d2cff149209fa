"""Damaged copies of a file, for any reader: each must be read, or refused with `InputError`."""

import random
import re

from totem_sim import InputError

# fmt: off
_SCRAPS = [
    b"", b"\n", b"\r", b"\t", b" ", b"\0", b"\x1b[2J", b"\xff", b"\xef\xbb\xbf", b"\xe2\x80\xa8",
    b'"', b"'", b'"""', b"\\", b"\\ud800", b"#", b"=", b".", b",", b";", b":", b"+", b"-",
    b"[", b"]", b"[[a]]", b"{", b"}", b"x", b"R", "é²٣".encode(), b"(at line 99999)",
]
_VALUES = [
    b"0", b"-1", b"1.5", b"1e999", b"nan", b"inf", b"9" * 30, b"9" * 5000, b"0x" + b"f" * 5000,
    b"true", b'""', b'"red"', b'"arrived"', b'"p16"', b'"a1,a1"', b'"../x"', b'"x.py:f"', b"[]",
    b"[[]]", b"[1, 2]", b'["a1", 1]', b"{}", b"{a = 1}", b"[{a = 1}]", b"1979-05-27", b"07:32:00",
    b"[" * 400 + b"]" * 400, b'"' + b"w" * 5000 + b'"',
]
# fmt: on
_LONGEST_MESSAGE = 3000


def damaged(content, lots):
    """A file's bytes after one to three slips, each of a random kind at a random place."""
    for _ in range(lots.choice([1, 1, 2, 3])):
        lines = content.split(b"\n")
        line, at = lots.randrange(len(lines)), lots.randrange(len(content) + 1)
        words = list(re.finditer(rb'"[^"\n]*"|[\w.]+', content))
        kind = lots.choice(["scrap", "cut", "line", "value", "value", "word", "word"])
        if kind == "scrap":
            content = content[:at] + lots.choice(_SCRAPS) + content[at + lots.choice([0, 1, 9]) :]
        elif kind == "cut":
            content = lots.choice([content[:at], content[at:]])
        elif kind == "line":
            lines[line : line + 1] = lots.choice([[], [lines[line]] * 2, [lots.choice(lines)]])
            content = b"\n".join(lines)
        elif kind == "value":
            lines[line] = b"".join(lines[line].partition(b"=")[:2]) + lots.choice(_VALUES)
            content = b"\n".join(lines)
        elif words:
            start, end = lots.choice(words).span()
            word = lots.choice([lots.choice(_VALUES), lots.choice(words)[0]])
            content = content[:start] + word + content[end:]
    return content


def check_reader(read, content, count=500):
    """`read` takes a file's bytes. Both of its answers must come up, or the test shows little."""
    read(content)
    refused = 0
    for seed in range(count):
        broken = damaged(content, random.Random(seed))
        try:
            read(broken)
        except InputError as error:
            assert 0 < len(str(error)) < _LONGEST_MESSAGE, broken
            refused += 1
        except Exception as error:
            error.add_note(f"while reading {broken!r}")
            raise
    assert count / 4 < refused < count
