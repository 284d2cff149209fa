"""What the page builds its forms from: the product's own lists, and a design read back."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from totem_sim.game import values
from totem_sim.game.board import BUNDLED, COLOURS, RECONSTRUCTION, RECONSTRUCTIONS
from totem_sim.game.flaws import ImmobileCard, flaws
from totem_sim.game.rules import NAMED_RULES, Rules
from totem_sim.game.squares import SIDE, square_name
from totem_sim.lab import downloads
from totem_sim.lab.design import Design, Json, handicap_words
from totem_sim.lab.project import Project
from totem_sim.lab.uploads import MAX_UPLOAD_BYTES
from totem_sim.output.rules_words import game_words, rules_words
from totem_sim.output.web.data import cards_data
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN, Option
from totem_sim.runner.setup import SEATS, Setup
from totem_sim.shell import command_line
from totem_sim.study.measures.catalogue import MEASURES


def about(project: Project, port: int) -> Json:
    """All that does not depend on a design."""
    folder = click.format_filename(project.folder)
    return {
        "project": {
            "id": project.id,
            "name": Path(folder).name,
            "folder": folder,
            "command": command_line(["totem-sim", "lab", "--project", folder, "--port", str(port)]),
        },
        "standard": Design().model_dump(),
        "boards": BUNDLED,
        "reconstructions": RECONSTRUCTIONS,
        "side": SIDE,
        "upload_bytes": MAX_UPLOAD_BYTES,
        "rules": NAMED_RULES,
        "seats": SEATS,
        "players": {
            name: {
                "summary": strategy.summary,
                "options": [_option(*item) for item in (ANY_PLAYER | {**strategy.options}).items()],
            }
            for name, strategy in BUILT_IN.items()
        },
        "measures": [
            {"key": measure.key, "label": measure.label, "meaning": measure.meaning}
            for measure in MEASURES.values()
        ],
    }


def reading(design: Design) -> Json:
    """A design as the product reads it. A faulty value is refused; a board may be incomplete."""
    design = design.checked()
    setup, problems = design.unboarded(), design.board.problems()
    board = None if problems else design.board.board()
    tables = design.tables() if board else {}
    layouts = {count: table.layout for count, table in tables.items() if isinstance(table, Setup)}
    heads = zip(COLOURS, map(square_name, board.first_heads), strict=True) if board else ()
    return {
        "settings": _settings(setup.rules),
        "cards": cards_data(setup.rules),
        "problems": [asdict(problem) for problem in problems],
        "ties": {
            colour: {"squares": tie.squares, "open": tie in problems}
            for colour, tie in design.board.ties().items()
        },
        "first_heads": dict(heads),
        "notice": RECONSTRUCTION if board and board.is_reconstruction else "",
        "unfit": {count: table for count, table in tables.items() if isinstance(table, str)},
        "colours": {count: layout.colours for count, layout in layouts.items()},
        "flaws": [
            {"text": str(flaw), "card": flaw.card if isinstance(flaw, ImmobileCard) else None}
            for flaw in (flaws(layouts[max(layouts)]) if layouts else ())
        ],
        "goal": f"{game_words(setup)} {rules_words(setup)}",
        "handicaps": [handicap_words(player) for player in setup.players],
        "files": {kind: downloads.named(kind, text) for kind, text in design.files().items()},
    }


def new_card(design: Design, name: str, moves: str) -> Json:
    """Its picture, and whether it could ever be played."""
    changed = reading(
        design.model_copy(update={"settings": design.settings | {f"card.{name}": moves}})
    )
    warnings = [flaw["text"] for flaw in changed["flaws"] if flaw["card"] == name]
    return {"card": changed["cards"][name], "warnings": warnings}


def _settings(rules: Rules) -> list[Json]:
    defaults = Rules().to_dict()
    return [
        {
            "key": key,
            "value": values.as_text(rules.value(key)),
            "default": values.as_text(defaults[key]) if key in defaults else None,
            "meaning": setting.meaning,
            "allowed": setting.allowed,
            **_control(setting.read),
        }
        for key, setting in rules.settings.items()
    ]


def _option(key: str, option: Option) -> Json:
    default = "" if option.default is None else values.as_text(option.default)
    return {"key": key, "default": default, "meaning": option.meaning, **_control(option.read)}


def _control(read: Callable[[str, object], Any]) -> Json:
    """A value's reader holds its choices or its range, so a form cannot disagree with it."""
    kinds = {
        values.boolean: "flag",
        values.choice: "choice",
        values.integer: "whole",
        values.number: "number",
    }
    kind = kinds.get(getattr(read, "func", read), "text")
    return {"kind": kind, **(getattr(read, "keywords", {}) if kind != "text" else {})}
