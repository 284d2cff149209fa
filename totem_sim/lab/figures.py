"""One design's columns of a scorecard, as the page shows them, and what to do about them."""

from collections.abc import Sequence

from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.lab.design import Json, help_of
from totem_sim.output.names import one_among
from totem_sim.output.numbers import bare, capital, cell, led_by, spoken, with_players
from totem_sim.stats.estimate import half_width, reason_of, scaled
from totem_sim.study import defaults
from totem_sim.study.changes import direction, merit
from totem_sim.study.evidence import obstacle
from totem_sim.study.goals import is_only_skill
from totem_sim.study.scorecard import Column
from totem_sim.study.scores import with_arm
from totem_sim.study.seats import SEAT_KINDS, Verdict, seat_verdicts, telling
from totem_sim.study.standing import standing


def scores(columns: Sequence[Column], keys: Sequence[str], names: Sequence[str]) -> Json:
    """`names` are those of its line-up."""
    fullest = [column.setup for column in columns if column.setup][-1:]
    return {
        "verdict": _verdict(columns, names),
        "is_unclear": bool(_unclear(columns)),
        "columns": list(map(_column, columns)),
        "players": [
            {"name": name, "help": help_of(player)}
            for setup in fullest
            for name, player in zip(names, setup.players, strict=False)
        ],
        "rows": [_row(key, columns) for key in keys],
    }


def next_steps(columns: Sequence[Column], can_sharpen: bool) -> list[str]:
    """The searches that suit the first fault, the likeliest first; or else more games."""
    if _stalling(columns):
        return ["finish"]
    if _where(columns, "unfair", "player"):
        return ["even"]
    if colours := _where(columns, "unfair", "colour"):
        # At a full table, no choice of chairs can avoid a bad one.
        return ["board", "rules"] if MAX_PLAYERS in colours else ["rules", "board"]
    if _where(columns, "unfair", "order"):
        return ["rules"]
    return ["more"] if can_sharpen and _unclear(columns) else []


def _where(columns: Sequence[Column], verdict: Verdict, by: str) -> list[int]:
    return [column.players for column in columns if standing(column).get(by) == verdict]


def _stalling(columns: Sequence[Column]) -> list[Column]:
    return [c for c in columns if (doubt := obstacle(c)) and doubt.kind == "games do not finish"]


def _unclear(columns: Sequence[Column]) -> list[int]:
    playable = [column for column in columns if column.setup]
    return [c.players for c in playable if obstacle(c) or "undecided" in standing(c).values()]


def _verdict(columns: Sequence[Column], names: Sequence[str]) -> str:
    """One sentence, on the first thing that is wrong."""
    if stalling := _stalling(columns):
        return f"Too many games never finish, {with_players(c.players for c in stalling)}."
    for column in columns:
        if column.tally and standing(column).get("player") == "unfair":
            rates = dict(zip(names, column.tally.rates("player"), strict=False))
            worst, *_, best = sorted(rates, key=lambda name: rates[name].value or 0)
            ends = f"{best} wins {spoken(rates[best])}, and {worst} {spoken(rates[worst])}"
            return led_by(with_players([column.players]), f"the table is uneven: {ends}.")
    order, colour = (_where(columns, "unfair", by) for by in SEAT_KINDS)
    if (order or colour) and _where(columns, "fair", "player") == [columns[-1].players]:
        return "The table is even, but some seats are better than others."
    if order and order == colour:
        return f"Turn order and where you sit both matter, {with_players(order)}."
    if order and colour:
        chairs = with_players(colour).removesuffix(" players")
        return f"Turn order matters {with_players(order)}, and where you sit {chairs}."
    if order or colour:
        subject = "Turn order" if order else "Where you sit"
        return f"{subject} matters {with_players(order or colour)}."
    if unclear := _unclear(columns):
        if _where(columns, "fair", "player") == unclear:
            return "The table is even, but whether every seat is fair is too close to call."
        return f"Nothing is clearly unfair, but {with_players(unclear)} it is too close to call."
    fair = with_players(column.players for column in columns if column.setup)
    if _where(columns, "fair", "player"):
        return f"Everybody has a fair chance, {fair}."
    return f"Every seat is fair, {fair}."


def _column(column: Column) -> Json:
    seats, before = {}, standing(column.baseline) if column.baseline else {}
    for by, verdict in standing(column).items():
        if by == "player" and column.tally:
            rates, where = dict(enumerate(column.tally.rates(by))).items(), ""
        else:
            seat = telling(seat_verdicts(column, defaults.MARGIN), by)
            rates, where = seat.rates.items(), seat.where  # type: ignore[assignment]
        bars = [
            {"name": name, "text": with_arm(scaled(rate, 100)), **scaled(rate, 100).to_dict()}
            for name, rate in rates
        ]
        seats[by] = {"verdict": verdict, "was": before.get(by), "where": where, "rates": bars}
    doubt = obstacle(column)
    why = doubt and {"kind": capital(doubt.kind), "text": doubt.sentence}
    return {"players": column.players, "doubt": why, "seats": seats}


def _row(key: str, columns: Sequence[Column]) -> Json:
    measure = columns[0].card.measures[key]
    cells: list[Json] = []
    for column in columns:
        estimate, change = measure.shown(column.value(key)), None
        if is_only_skill(column, measure) or (obstacle(column) and key != "unfinished"):
            cells.append({"value": "n/a", "text": "n/a"})
            continue
        if direction(column, key):
            text = cell(measure.shown(column.change(key)), signed=True)
            change = {"text": text, "merit": merit(column, key)}
        is_rough = half_width(estimate) > measure.noticeable and estimate.value is not None
        value = with_arm(estimate) + measure.suffix if is_rough else bare(estimate, measure.suffix)
        text, reason = cell(estimate), reason_of(estimate)
        cells.append({"value": value, "text": text, "reason": reason, "change": change})
    line_up = columns[-1].played_by(key)
    note = one_among(line_up) if len(set(line_up)) > 1 and measure.fewest_players < 3 else ""
    return {
        "key": key,
        "title": measure.title,
        "unit": measure.suffix,
        "note": note,
        "cells": cells,
    }
