"""A scorecard's verdicts and figures, as the page shows them."""

from collections.abc import Sequence
from dataclasses import replace

from totem_sim.findings import designs
from totem_sim.findings.evidence import Finding, obstacle
from totem_sim.findings.seats import SeatSummary, WhoWins
from totem_sim.game.layout import Handicap
from totem_sim.lab.design import Json
from totem_sim.output.names import one_among
from totem_sim.output.numbers import percent
from totem_sim.output.rules_words import changes_words, player_words
from totem_sim.present.tables.cells import cell
from totem_sim.present.tables.designs import figure_of
from totem_sim.stats.estimate import reason_of, scaled
from totem_sim.study import defaults
from totem_sim.study.measures.catalogue import PLAYER_RATES
from totem_sim.study.scorecard import Column, Scorecard
from totem_sim.wording import sentence
from totem_sim.wording.brief import in_brief
from totem_sim.wording.seats import seating_words


def scores(
    card: Scorecard, columns: Sequence[Column], keys: Sequence[str], names: Sequence[str]
) -> Json:
    """One design's, over its counts. `names` are those of its line-up."""
    standing = [_named(part, names) for part in designs.standing(columns, defaults.MARGIN)]
    in_full: list[Finding] = []
    for part in standing:
        in_full += part.findings if isinstance(part, SeatSummary) else [part]
    return {
        "verdict": in_brief(standing),
        "in_full": list(map(sentence, in_full)),
        "columns": list(map(_column, columns)),
        "rows": [_row(card, key, columns, names) for key in keys],
    }


def _named(part: Finding, names: Sequence[str]) -> Finding:
    if not isinstance(part, WhoWins):
        return part
    rates = (replace(rate, seat=name) for rate, name in zip(part.rates, names, strict=False))
    return replace(part, rates=tuple(rates))


def _seat_verdicts(column: Column | None) -> dict[str, SeatSummary | WhoWins]:
    """By kind of seat, and for unequal players by "player": what `compare` would say."""
    parts = designs.standing([column], defaults.MARGIN) if column else []
    return {
        "player" if isinstance(part, WhoWins) else part.by: part
        for part in parts
        if isinstance(part, SeatSummary | WhoWins)
    }


def _column(column: Column) -> Json:
    seats, before = {}, _seat_verdicts(column.baseline)
    for by, finding in _seat_verdicts(column).items():
        shown, where = finding if isinstance(finding, WhoWins) else finding.telling, ""
        if isinstance(finding, SeatSummary) and finding.findings[1:]:
            seating = finding.telling
            where = f"worst: {seating_words(seating.colours, seating.by_chair)}"
        seats[by] = {
            "verdict": finding.verdict,
            "was": before[by].verdict if by in before else None,
            "seating": where,
            "rates": [
                {"name": seat.seat, "text": percent(seat.rate), **scaled(seat.rate, 100).to_dict()}
                for seat in shown.rates
            ],
        }
    return {"players": column.players, "unfit": column.unplayable, "seats": seats}


def _row(card: Scorecard, key: str, columns: Sequence[Column], names: Sequence[str]) -> Json:
    cells: list[Json] = []
    for column in columns:
        reason, change = reason_of(column.value(key)), None
        is_comparable = column.baseline and not obstacle(column) and not obstacle(column.baseline)
        if is_comparable and column.change(key).value is not None:
            change = {
                "text": cell(column.change(key), signed=True),
                "way": designs.direction(card, column, key),
                "better": designs.merit(card, column, key) or 0,
            }
        cells.append({"text": figure_of(column, key), "reason": reason, "change": change})
    measure, fullest = card.measures[key], [column for column in columns if column.setup][-1]
    row: Json = {"key": key, "title": measure.title, "unit": measure.unit, "cells": cells}
    if key in PLAYER_RATES[: fullest.players] and fullest.setup:
        place = PLAYER_RATES.index(key)
        player = fullest.setup.players[place]
        helps = changes_words({k: v for k, v in player.given if k in Handicap._fields})
        who = {"name": names[place], "handicap": helps, "about": player_words(player)}
        row["player"] = who | {"place": place}
    elif line_up := fullest.played_by(key):
        row["note"] = one_among(line_up)
    elif key == "colour_gap":
        row["note"] = "usual seating"
    return row
