import json

import pytest

import totem_sim
from totem_sim import Estimate, InputError
from totem_sim.analysis.common.findings import FINDINGS
from totem_sim.analysis.family import LEADS, Family, Member

GREEDY = ["greedy"] * 2


@pytest.fixture(scope="module")
def found():
    return totem_sim.robustness(players=GREEDY, games=8000, boards=8)


def about(value, arm=0.5):
    return Estimate(value, value - arm, value + arm)


def family_of(name, given, values):
    """Boards on which only this finding is known."""
    nothing = dict.fromkeys([*FINDINGS, *LEADS], Estimate())
    members = [Member("", "symmetric", 0, nothing | {name: value}) for value in values]
    return Family(nothing | {name: given}, {}, members)


def test_each_finding_has_a_spread_for_each_kind(found):
    family = {(entry["finding"], entry["kind"]): entry for entry in found.to_dict()["family"]}
    assert len(family) == 14 and ("best_chair", "lopsided") in family
    for (_, kind), entry in family.items():
        assert 0 <= entry["holds_on"] <= entry["boards"] == {"symmetric": 6, "lopsided": 2}[kind]
        assert entry["lowest"] <= entry["median"] <= entry["highest"]
    assert family["placement", "symmetric"]["holds_on"] == 6
    assert family["turns", "symmetric"]["holds_on"] < 6
    assert "holds in direction if" in found.answer


def test_a_board_gives_the_same_figures_when_it_is_played_alone(found):
    board = found.to_dict()["boards"][-1]
    assert (board["board"], board["kind"]) == ("random:2:lopsided", "lopsided")
    same = {"board": board["board"], "seed": board["seed"], "games": 8000}
    two, three = (totem_sim.simulate(players=["greedy"] * n, **same) for n in (2, 3))
    figures = {name: estimate["value"] for name, estimate in board["findings"].items()}
    assert figures["turns"] == pytest.approx(two.turns.value)
    assert figures["first_player"] == pytest.approx(100 * two.by_order.rate[0] - 50)
    rates = three.by_colour.set_index("colour").rate
    lead = rates[found.family.leader] - rates.drop(found.family.leader).max()
    assert figures["best_chair"] == pytest.approx(100 * lead)
    assert board["best_chair"] == rates.idxmax()


@pytest.mark.parametrize(
    ("values", "verdict", "counts"),
    [
        ((38, 40, 41), "every board tried, in direction and with no clear", (3, 3)),
        ((22, 40, 67), "every board tried, in direction but not in size", (3, 1)),
        ((2, 40, 41), "some boards only", (2, 2)),
        ((5.2, 40, 41), "takes more games", (2, 2)),
    ],
)
def test_direction_and_size_are_told_apart(values, verdict, counts):
    family = family_of("placement", about(39), map(about, values))
    [entry] = family.to_list()
    assert verdict in family.sentences()[0]
    assert (entry["holds_on"], entry["size_holds_on"]) == counts


def test_noisy_boards_are_neither_spread_nor_exceptions():
    noisy = [about(value, 2.2) for value in (0.4, 3, 3, 4, 4, 3, 4, 5, 3.5, 6)]
    verdict, detail = family_of("first_player", about(3.7, 2.2), noisy).sentences()
    assert verdict.startswith("Clearly false on no board") and "no spread beyond noise" in detail


def test_an_effect_that_is_not_there_is_not_said_to_hold():
    family = family_of("first_player", about(0.1), [about(0), about(-0.2)])
    assert family.sentences()[0].endswith("the absence of the first player's edge.")


def test_the_files(found, tmp_path):
    totem_sim.save_plot(found, tmp_path / "family.svg")
    totem_sim.save_csv(found, tmp_path / "family.csv")
    assert "standard (as given)" in (tmp_path / "family.svg").read_text()
    last = (tmp_path / "family.csv").read_text().splitlines()[-1]
    assert last.startswith("board=random:2:lopsided,best_chair,")
    assert last.endswith(",random:2:lopsided (reconstruction)")


def test_boards_that_the_rules_do_not_fit_are_named(run):
    words = ("--players", "greedy", "--set", "placement=mirrored", "--games", 40, "--json")
    told = json.loads(run("robustness", "--boards", 4, *words)[1])
    assert [board["kind"] for board in told["boards"]] == ["symmetric"] * 3
    assert told["warnings"][0].startswith("board=random:1:lopsided is left out")


@pytest.mark.parametrize("boards", [0, 1001, "many"])
def test_too_many_boards_are_refused(boards):
    with pytest.raises(InputError, match="boards must be a whole number from 1 to 1,000"):
        totem_sim.robustness(boards=boards)
