"""Commands that a user can paste into the shell at hand."""

import re
import shlex
import sys
from collections.abc import Sequence

# PowerShell reads the rest of a line as cmd does. cmd passes this word on, and `main` drops it.
STOP_PARSING = "--%"
_BARE_WORD = re.compile(r"(?!-[^-].*[.:])[\w./\\:=+-]+")  # PowerShell would split -a.b in two
# What PowerShell changes even in double quotes: its own syntax, an empty word, a last backslash.
_BEYOND_QUOTES = re.compile(r'[$`"“”„]|\\$|^$')


def command_line(words: Sequence[str]) -> str:
    """A program and its arguments, quoted for POSIX shells or, on Windows, for both of its own."""
    return windows_line(words) if sys.platform == "win32" else shlex.join(words)


def windows_line(words: Sequence[str]) -> str:
    """The one form that PowerShell and cmd both take. Nothing keeps cmd from expanding %NAME%."""
    program, *arguments = words
    # PowerShell takes a line that starts with a quote for a string, so only parts are quoted.
    line = [re.sub(r"[^\w./\\:-]+", r'"\g<0>"', program)]
    if any(_BEYOND_QUOTES.search(word) for word in arguments):
        line.append(STOP_PARSING)
    return " ".join([*line, *map(_windows_word, arguments)])


def _windows_word(word: str) -> str:
    if _BARE_WORD.fullmatch(word):
        return word
    # Backslashes are doubled before a quote. A quote is doubled too, as \" would end cmd's quoting.
    escaped = re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""')
    return f'"{escaped}"'
