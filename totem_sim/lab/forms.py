"""What the page builds its forms from: the product's own lists, and a design read back."""

import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click

from totem_sim.game import values
from totem_sim.game.board import BUNDLED, COLOURS, RECONSTRUCTION, RECONSTRUCTIONS
from totem_sim.game.flaws import flaws
from totem_sim.game.rules import MAX_HIT_LIMIT, NAMED_RULES, NO_LIMIT
from totem_sim.game.squares import SIDE, square_name
from totem_sim.lab.design import Blueprint, Json, download_name, help_of
from totem_sim.lab.project import Project
from totem_sim.lab.uploads import MAX_UPLOAD_BYTES
from totem_sim.output import teller
from totem_sim.output.numbers import capital
from totem_sim.output.web.data import cards_data
from totem_sim.players.support.roster import ANY_PLAYER, BUILT_IN, Option
from totem_sim.runner.rule_set import SEATS, RuleSet
from totem_sim.shell import command_line
from totem_sim.study import defaults
from totem_sim.study.measures.catalogue import MEASURES

# Where a key, with spaces, would not tell a designer what its field is.
_TITLES = {
    "alternate": "Feet and heads in turn",
    "ell_path": "Route of an L",
    "first_pickup": "First head",
    "max_rounds": "Most rounds",
    "equal_turns": "Play out the last round",
    "pieces": "Pieces in a totem",
    "hit_limit": "Safe after",
    "hit_complete": "Hit a complete totem",
    "first": "Who starts",
    "young": "The young rule",
}
_HIT_LIMITS = [(NO_LIMIT, "Never safe"), ("0", "Always safe"), ("1", "1 hit")]
_HIT_LIMITS += [(str(hits), f"{hits} hits") for hits in range(2, MAX_HIT_LIMIT + 1)]


def about(project: Project, port: int) -> Json:
    """All that does not depend on a design."""
    folder = click.format_filename(project.folder)
    return {
        "project": {
            "id": project.id,
            "folder": folder,
            "command": command_line(["totem-sim", "lab", "--project", folder, "--port", str(port)]),
        },
        "standard": Blueprint().model_dump(),
        "boards": BUNDLED,
        "reconstructions": RECONSTRUCTIONS,
        "side": SIDE,
        "margins": {"seat": defaults.MARGIN, "table": defaults.EVEN_WITHIN},
        "upload_bytes": MAX_UPLOAD_BYTES,
        "rules": NAMED_RULES,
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


def reading(design: Blueprint, baseline: Blueprint | None, count: int | None) -> Json:
    """A design as the product reads it. A faulty value is refused; a board may be incomplete."""
    design = design.checked()
    setup, problems = design.unboarded(), design.board.problems()
    board = None if problems else design.board.board()
    tables = design.tables() if board else {}
    layouts = {n: table.setup.layout for n, table in tables.items() if table.setup}
    heads = zip(COLOURS, map(square_name, board.first_heads), strict=True) if board else ()
    usual = setup.rule_set if count else RuleSet()
    shown = setup.rule_set.at(count) if count else setup.rule_set
    return {
        "count": count,
        "settings": _settings(shown, usual, design.names),
        "cards": cards_data(shown.settings),
        "for_counts": {
            key: capital(teller.changes_words({key: value}, names=design.people))
            for key, value in setup.rule_set.count_keys().items()
        },
        "counts": design.counts,
        "changes": design.changes_from(baseline) if baseline else [],
        "problems": [asdict(problem) for problem in problems],
        "ties": {
            colour: {"squares": tie.squares, "open": tie in problems}
            for colour, tie in design.board.ties().items()
        },
        "first_heads": dict(heads),
        "notice": RECONSTRUCTION if board and board.is_reconstruction else "",
        "unfit": {n: table.unplayable for n, table in tables.items() if not table.setup},
        "colours": {n: layout.colours for n, layout in layouts.items()},
        "flaws": [vars(flaw) for flaw in flaws(layouts[max(layouts)])] if layouts else [],
        "options": [teller.help_words(p.given) if p.given else "" for p in setup.players],
        "helps": list(map(help_of, setup.players)),
        "files": {
            kind: {"name": download_name(kind, text), "text": text}
            for kind, text in design.files().items()
        },
    }


def _settings(shown: RuleSet, usual: RuleSet, names: list[str]) -> list[Json]:
    fields = [
        _field(key, setting.read) | {"meaning": setting.meaning, "allowed": setting.allowed}
        for key, setting in shown.settings.settings.items()
    ]
    firsts = [("random", "Drawn by lot"), *((colour, capital(colour)) for colour in COLOURS)]
    firsts += [(f"player{number}", name) for number, name in enumerate(names, 1)]
    seats = "Whether the players get their colours at random, or in the order of the line-up."
    fields.insert(0, _field("first") | {"kind": "choice", "choices": firsts, "meaning": ""})
    fields.append(_field("seats") | {"kind": "choice", "choices": SEATS, "meaning": seats})
    now, usual_values = shown.to_dict(), usual.to_dict()
    for field in fields:
        field["value"] = values.as_text(now[field["key"]])
        if field["key"] in usual_values:
            field["default"] = values.as_text(usual_values[field["key"]])
    return fields


def _option(key: str, option: Option) -> Json:
    default = "" if option.default is None else values.as_text(option.default)
    return _field(key, option.read) | {"default": default, "meaning": option.meaning}


def _field(key: str, read: Callable[[str, object], Any] | None = None) -> Json:
    """A value's reader holds its choices or its range, so a form cannot disagree with it."""
    field = {"key": key, "title": _TITLES.get(key, capital(re.sub("[._]", " ", key)))}
    if key == "hit_limit":
        return field | {"kind": "choice", "choices": _HIT_LIMITS}
    kinds: dict[object, str] = {
        values.boolean: "flag",
        values.choice: "choice",
        values.integer: "whole",
        values.number: "number",
    }
    kind = kinds.get(getattr(read, "func", read), "text")
    return field | {"kind": kind, **(getattr(read, "keywords", {}) if kind != "text" else {})}
