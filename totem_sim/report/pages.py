"""The HTML and Markdown pages. Their templates escape every value that they are given."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import jinja2

from totem_sim.analysis.replay import Replay
from totem_sim.game.board import MARKS, PLAIN, STARTS
from totem_sim.game.squares import SIDE, square_name
from totem_sim.output.drawing import marks_of
from totem_sim.output.web import FOLDER
from totem_sim.present.viewer import viewer_data


def rendered(template: str, **values: Any) -> bytes:
    return _environment(template.endswith(".md")).get_template(template).render(values).encode()


def replay_page(replay: Replay) -> bytes:
    games = viewer_data({f"game {replay.game}": replay})
    return rendered("replay.html", replay=replay, viewer=games)


def _shared(name: str) -> str:
    """A file that the lab serves too. A page holds the modules as one, so none imports another."""
    text = (FOLDER / name).read_text(encoding="utf-8")
    return re.sub(r"^import .*\n", "", text, flags=re.MULTILINE)


def _board_text(scene: Mapping[str, Any]) -> str:
    """A picture for a browser without JavaScript."""
    marks, grid = marks_of(scene), scene["grid"]
    return "\n".join(
        " ".join(
            marks.get(square_name(row * SIDE + column), (cell,))[0].rjust(2)
            for column, cell in enumerate(cells)
        )
        for row, cells in enumerate(grid if scene.get("marks", True) else map(_without_marks, grid))
    )


def _without_marks(row: str) -> str:
    return re.sub(f"[{STARTS}{MARKS}]", PLAIN, row)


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
    environment.globals["shared"] = _shared
    environment.filters["as_text"] = _board_text
    environment.filters["code"] = _MarkdownCode
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


class _MarkdownCode(str):
    """Text for an indented code block, where nothing is markup."""


def _markdown_text(value: object) -> str:
    if isinstance(value, _MarkdownCode):
        return "\n".join(f"    {line}" for line in value.splitlines())
    # An underscore within a word is never emphasis, and setting names read better unescaped.
    return re.sub(
        r"[\\`*\[\]<>|$&~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(value).split())
    )
