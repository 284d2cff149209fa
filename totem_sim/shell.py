"""Commands that a user can paste into the shell at hand."""

import re
import shlex
import sys
from collections.abc import Sequence

_BARE_WORD = re.compile(r"(?!-[^-].*[.:])[\w./\\:=+-]+")  # PowerShell would split -a.b in two


def command_line(words: Sequence[str]) -> str:
    """A program and its arguments, quoted for POSIX shells or, on Windows, for both of its own."""
    return windows_line(words) if sys.platform == "win32" else shlex.join(words)


def windows_line(words: Sequence[str]) -> str:
    """One form for PowerShell and cmd.

    There is none for $, ` and curly quotes. Those are escaped for PowerShell, which would run them,
    and cmd leaves the escapes in the word. Nothing keeps cmd from expanding %NAME%.
    """
    program, *arguments = words
    # PowerShell takes a line that starts with a quote for a string, so only parts are quoted.
    program = re.sub(r"[^\w./\\:-]+", lambda part: _in_quotes(part[0]), program)
    quoted = [word if _BARE_WORD.fullmatch(word) else _in_quotes(word) for word in arguments]
    return " ".join([program, *quoted])


def _in_quotes(text: str) -> str:
    # Backslashes are doubled before a quote. A quote is doubled too, as \" would end cmd's quoting.
    text = re.sub(r'(\\+)("|$)', r"\1\1\2", text).replace('"', '""')
    return '"' + re.sub("[$`“”„]", r"`\g<0>", text) + '"'
