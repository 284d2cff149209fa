"""The HTML and Markdown pages. Their templates escape every value that they are given."""

import re
from functools import cache
from typing import Any

import jinja2

from totem_sim.output import drawing
from totem_sim.output.exhibits import Curves
from totem_sim.output.web import FOLDER
from totem_sim.questions.replay.record import Replay
from totem_sim.questions.replay.viewer import viewer_data
from totem_sim.stats.estimate import bounds


def rendered(template: str, **values: Any) -> bytes:
    return _environment(template.endswith(".md")).get_template(template).render(values).encode()


def replay_page(replay: Replay) -> bytes:
    games = viewer_data({f"game {replay.game}": replay})
    return rendered("replay.html", replay=replay, viewer=games)


def _shared(name: str) -> str:
    """A file that the lab serves too. A page holds the modules as one, so none imports another."""
    text = (FOLDER / name).read_text(encoding="utf-8")
    return re.sub(r"^import .*\n", "", text, flags=re.MULTILINE)


def _placed(value: float, limits: tuple[float, float], start: float, end: float) -> float:
    """Where a value lies on an axis, as a percentage of a drawing that may have any width."""
    low, high = limits
    return round(start + (end - start) * (value - low) / (high - low or 1), 1)


def _limits(curves: Curves) -> tuple[tuple[float, float], tuple[float, float]]:
    """Across, and up."""
    points = [point for line in curves.lines.values() for point in line.items()]
    across = [place for place, _ in points] or [0]
    up = [0, *(end for _, estimate in points for end in bounds(estimate) or ())]
    return (min(across), max(across)), (min(up), max(up))


@cache
def _environment(is_markdown: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("totem_sim.report"),
        autoescape=not is_markdown,
        finalize=_markdown_text if is_markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {"shared": _shared, "bounds": bounds, "limits": _limits}
    environment.filters |= {
        "kind": lambda exhibit: type(exhibit).__name__,
        "verbatim": _Markdown,
        "code": _code_block,
        "placed": _placed,
        "as_text": lambda picture: drawing.board_of(picture).plain,
        "text_key": drawing.key_of,
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


class _Markdown(str):
    """Text that needs no escaping."""


def _code_block(text: str) -> _Markdown:
    return _Markdown("\n".join(f"    {line}".rstrip() for line in text.splitlines()))


def _markdown_text(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    # An underscore within a word is never emphasis, and setting names read better unescaped.
    return re.sub(
        r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(value).split())
    )
