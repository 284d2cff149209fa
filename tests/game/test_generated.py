import hashlib

import pytest

import totem_sim
from totem_sim import InputError
from totem_sim.game.board import board_from_keys, load_board
from totem_sim.game.layout import lay_out
from totem_sim.game.rules import Rules
from totem_sim.game.values import toml_keys
from totem_sim.players.support.roster import BUILT_IN

NAMES = [f"random:{seed}{kind}" for seed in (*range(40), 2**64 - 1) for kind in ("", ":lopsided")]
CROWDED = "random:5"  # 8x8, with eight marks in each quarter


@pytest.fixture(scope="module")
def family():
    return [load_board(name) for name in NAMES]


def test_a_seed_keeps_its_board_in_every_release(family):
    """Never record these again: users' findings name the boards by their seeds."""
    assert load_board("random:7").grid == (
        "Rr.r.g.G",
        "..r.gg.g",
        "rr.r..g.",
        ".r.##g.g",
        "y.y##.b.",
        ".y..b.bb",
        "y.yy.b..",
        "Y.y.b.bB",
    )
    grids = "".join(board.to_toml().partition("grid")[2] for board in family)
    assert hashlib.sha256(grids.encode()).hexdigest()[:16] == "6a1334f47cbfbfca"


def test_the_boards_are_plausible_and_varied(family):
    for board in family:
        side, last = board.rows, board.rows - 1
        assert board.columns == side
        assert [board.start(c) for c in range(4)] == [0, last, last * 17, last * 16]
        assert board.centre == tuple((side // 2 - 1) * 17 + step for step in (0, 1, 16, 17))
        assert len({len(board.marks(colour)) for colour in range(4)}) == 1
    for kind in (family[::2], family[1::2]):
        assert {board.rows for board in kind} == {8, 10, 12}
        assert {len(board.marks(0)) for board in kind} == {7, 8}
        at_home = {all(max(divmod(s, 16)) < b.rows // 2 for s in b.marks(0)) for b in kind}
        assert at_home == {True, False}
    assert len({board.grid for board in family}) == len(family)


def test_only_a_lopsided_board_lacks_the_quarter_turn(family):
    for board in family[::2]:
        assert len(lay_out(board, Rules(placement="mirrored"), 4).seats) == 4
    for board in family[1::2]:
        with pytest.raises(InputError, match="needs a rotation"):
            lay_out(board, Rules(placement="mirrored"), 2)


def test_four_players_finish_on_every_board(family):
    for board in family[:40]:
        run = totem_sim.simulate(board=board.name, players=["greedy"] * 4, games=100, jobs=1)
        assert run.unfinished == 0, board.name


def test_every_player_finishes_on_the_most_crowded_kind():
    assert (load_board(CROWDED).rows, len(load_board(CROWDED).marks(0))) == (8, 8)
    for name in BUILT_IN:
        assert totem_sim.simulate(board=CROWDED, players=[name] * 4, games=8).unfinished == 0


def test_it_is_called_a_reconstruction_even_from_its_file():
    board = load_board(" Random:007:Lopsided")
    assert board.name == "random:7:lopsided" and "Reconstruction" in board.description
    keys = toml_keys(board.to_toml())
    assert board_from_keys(keys) == board and board.is_reconstruction
    for name in ("random:8", "random:x", "mine"):
        assert not board_from_keys(keys | {"name": name}).is_reconstruction


def test_it_is_a_board_wherever_one_is_taken(run):
    assert run("show", "board", "random:7", "--toml")[1] == load_board("random:7").to_toml()
    quick = {"players": "greedy,greedy", "games": 20}
    swept = totem_sim.sweep("board=random:1,random:1:lopsided", **quick)
    assert [p.result.setup.board.name for p in swept.points] == ["random:1", "random:1:lopsided"]
    compared = totem_sim.compare(["board=random:2"], board="random:3", **quick)
    assert compared.variants[0].result.setup.board == load_board("random:2")
    assert "reconstructions" in swept.notice and "reconstructions" in compared.notice


@pytest.mark.parametrize(
    "name", ["random", "random:", "random:-1", "random:1.5", "random:7:odd", f"random:{2**64}"]
)
def test_a_faulty_name_is_told_the_right_form(name):
    with pytest.raises(InputError, match=r"unknown board .*random:N"):
        load_board(name)
