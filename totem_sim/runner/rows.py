"""A stored run's rows: one a game, in Parquet."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from totem_sim.engine.records import zeros
from totem_sim.engine.state import NOBODY, OUTCOME
from totem_sim.game.layout import PLACED, placed_pieces
from totem_sim.game.squares import SQUARES, square_name
from totem_sim.runner.match import Match
from totem_sim.runner.tally import Tally

_NAMES = pa.array([square_name(square) for square in range(SQUARES)] + [None])
_UNUSED, _BITS = SQUARES, 9


def rows_chunk(matches: Sequence[Match], games: range) -> tuple[Tally, Any]:
    outcomes, colours = matches[0].play(games), matches[0].setup.layout.colours
    return Tally.of(games, outcomes, len(colours)), as_rows(games, outcomes, colours)


def as_rows(games: range, outcomes: Any, colours: Sequence[str]) -> Any:
    """An Arrow table. Until `encoded`, up to three squares are packed in one number."""
    winner = np.ascontiguousarray(outcomes["winner"])
    columns = {
        "game": np.arange(games.start, games.stop, dtype=np.int64),
        "first": pa.DictionaryArray.from_arrays(np.ascontiguousarray(outcomes["first"]), colours),
        "winner": pa.DictionaryArray.from_arrays(winner, colours, mask=winner == NOBODY),
        "turns": outcomes["turns"],
    }
    for seat, colour in enumerate(colours):
        placed = outcomes["placed"][:, seat]
        heads, feet = placed_pieces(outcomes["complete_at"][:, seat])
        columns[f"{colour}_player"] = outcomes["seating"][:, seat].astype(np.int8) + 1
        columns[f"{colour}_heads"] = _packed(placed[:, :PLACED], heads)
        columns[f"{colour}_feet"] = _packed(placed[:, PLACED:], feet)
        columns[f"{colour}_height"] = outcomes["heights"][:, seat].astype(np.int8)
    return pa.table(columns)


def no_rows(colours: Sequence[str]) -> Any:
    return as_rows(range(0), zeros(0, OUTCOME), colours)


def encoded(chunks: Sequence[Any]) -> bytes:
    """Chunks of rows as one Parquet file."""
    table = pa.concat_tables(chunks)
    for index, name in enumerate(table.column_names):
        if name.endswith(("_heads", "_feet")):
            table = table.set_column(index, name, _named(table[name].combine_chunks()))
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        use_dictionary=table.column_names[1:],
        column_encoding={"game": "DELTA_BINARY_PACKED"},
        write_statistics=["game"],
    )
    return bytes(sink.getvalue())


def first_rows(data: bytes, count: int) -> list[dict[str, Any]]:
    """The start of a Parquet file, as plain values."""
    batches = pq.ParquetFile(pa.BufferReader(data)).iter_batches(count, use_threads=False)
    return next((batch.to_pylist() for batch in batches), [])


def decoded(data: bytes, colours: Sequence[str]) -> Any:
    """The outcomes in a Parquet file, as far as a tally needs them."""
    wanted = ["first", "winner", "turns", *(f"{colour}_player" for colour in colours)]
    table = pq.ParquetFile(pa.BufferReader(data)).read(wanted, use_threads=False)
    outcomes = zeros(len(table), OUTCOME)
    for name in ("first", "winner"):
        seats = pc.index_in(table[name].cast(pa.string()), pa.array(colours))
        outcomes[name] = seats.fill_null(NOBODY).to_numpy()
    outcomes["turns"] = table["turns"].to_numpy()
    for seat, colour in enumerate(colours):
        outcomes["seating"][:, seat] = table[f"{colour}_player"].to_numpy() - 1
    return outcomes


def _packed(squares: Any, used: Any) -> Any:
    a, b, c = (np.where(used > n, squares[:, n].astype(np.int32), _UNUSED) for n in range(PLACED))
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    return (low << 2 * _BITS) | ((a + b + c - low - high) << _BITS) | high


def _named(packed: Any) -> Any:
    coded = packed.dictionary_encode()
    distinct = coded.dictionary.to_numpy()
    names = [_NAMES.take((distinct >> n * _BITS) % (1 << _BITS)) for n in reversed(range(PLACED))]
    joined = pc.binary_join_element_wise(*names, " ", null_handling="replace")
    return pa.DictionaryArray.from_arrays(coded.indices, pc.utf8_rtrim_whitespace(joined))
