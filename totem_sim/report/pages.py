"""The HTML and Markdown pages. Their templates escape every value that they are given."""

import base64
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import jinja2

from totem_sim.analysis.replay import Replay

MOST_TURNS_SHOWN = 5000  # in a report, whose size must not follow max_rounds


def rendered(template: str, **values: Any) -> bytes:
    return _environment(template.endswith(".md")).get_template(template).render(values).encode()


def replay_page(replay: Replay) -> bytes:
    games = viewer_data({f"game {replay.game}": replay})
    return rendered("replay.html", replay=replay, viewer=games)


def viewer_data(
    replays: Mapping[str, Replay],
    commands: Mapping[str, str] | None = None,
    most: int | None = None,
) -> dict[str, Any]:
    """What viewer.js needs. All the games are on one board."""
    return {
        "grid": next(iter(replays.values())).setup.board.grid,
        "games": [
            {
                "title": title,
                "setup": replay.deal,
                "turns": replay.turns[:most],
                "told": list(replay.narration())[:most],
                "length": len(replay.turns),
                "ending": replay.answer,
                "command": (commands or {}).get(title, ""),
            }
            for title, replay in replays.items()
        ],
    }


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
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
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
