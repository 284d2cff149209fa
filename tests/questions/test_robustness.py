import json

import pytest

import totem_sim
from totem_sim import Estimate, InputError
from totem_sim.questions.robustness.findings import Assumption, Finding

GREEDY = ["greedy"] * 2


@pytest.fixture(scope="module")
def found():
    return totem_sim.robustness(players=GREEDY, games=8000, boards=8)


def test_each_finding_has_a_spread_for_each_kind(found):
    family = {(entry["finding"], entry["kind"]): entry for entry in found.to_dict()["family"]}
    assert len(family) == 14 and ("best_chair", "lopsided") in family
    for (_, kind), entry in family.items():
        assert 0 <= entry["holds_on"] <= entry["boards"] == {"symmetric": 6, "lopsided": 2}[kind]
        assert entry["lowest"] <= entry["median"] <= entry["highest"]
    assert family["placement", "symmetric"]["holds_on"] == 6
    assert family["turns", "symmetric"]["holds_on"] < 6
    assert "11 other boards" in found.answer and "TOTEM" not in found.answer


def test_a_board_gives_the_same_figures_when_it_is_played_alone(found):
    board = found.to_dict()["boards"][-1]
    assert (board["board"], board["kind"]) == ("random:2:lopsided", "lopsided")
    same = {"board": board["board"], "seed": board["seed"], "games": 8000}
    two, three = (totem_sim.simulate(players=["greedy"] * n, **same) for n in (2, 3))
    figures = {name: estimate["value"] for name, estimate in board["findings"].items()}
    assert figures["turns"] == pytest.approx(two.turns.value)
    assert figures["first_player"] == pytest.approx(100 * two.by_order.rate[0] - 50)
    rates = three.by_colour.set_index("colour").rate
    given = totem_sim.simulate(players=["greedy"] * 3, games=8000)
    chair = given.by_colour.set_index("colour").rate.idxmax()
    lead = rates[chair] - rates.drop(chair).max()
    assert figures["best_chair"] == pytest.approx(100 * lead)
    assert board["best_chair"] == rates.idxmax()


def test_the_files(found, tmp_path):
    totem_sim.save_plot(found, tmp_path / "family.svg")
    totem_sim.save_csv(found, tmp_path / "family.csv")
    assert "Lowest elsewhere" in (tmp_path / "family.svg").read_text()
    last = (tmp_path / "family.csv").read_text().splitlines()[-1]
    assert last.startswith("board=random:2:lopsided,best_chair,")
    assert last.endswith(",random:2:lopsided (reconstruction)")


def test_boards_that_the_rules_do_not_fit_are_named(run):
    words = ("--players", "greedy", "--set", "placement=mirrored", "--games", 40, "--json")
    told = json.loads(run("robustness", "--boards", 4, *words)[1])
    assert [board["kind"] for board in told["boards"]] == ["symmetric"] * 3
    assert told["warnings"][0] == "Left out: random:1:lopsided (cannot be played)."


@pytest.mark.parametrize("boards", [0, 1001, "many"])
def test_too_many_boards_are_refused(boards):
    with pytest.raises(InputError, match="boards must be a whole number from 1 to 1,000"):
        totem_sim.robustness(boards=boards)


def test_the_edition_is_no_reconstruction(found):
    assert "edition" not in json.dumps(found.to_dict())
    options = {"players": GREEDY, "games": 200}
    alone = totem_sim.simulate(board="edition", rules="edition", **options)
    assert not alone.notice and alone.setup.rules.turn_order == "rotating"
    both = totem_sim.compare("board=edition rules=edition", measure="turns", **options)
    assert "edition is our own design" in both.notice
    assert list(both.table.played_on) == ["standard (reconstruction)", "edition"]


def test_robustness_tells_what_holds_from_what_changes():
    found = totem_sim.robustness(players=GREEDY, games=6000)
    table = found.table.set_index(["assumption", "finding"])
    assert table.status["board=quarters", "turns"] == "changes"
    assert table.status["ell_path=jump", "turns"] == table.status["board=large", "young"] == "holds"
    assert len(found.assumptions) == 1 + 3 + 11 + 4
    anywhere = table.loc["placement=anywhere", "placement"]
    assert (anywhere["status"], anywhere["size"]) == ("holds", "changes")


def about(value, arm=0.5):
    return Estimate(value, value - arm, value + arm)


def finding(name, given, values):
    tried = (Assumption("", "", kind="symmetric", estimates={name: value}) for value in values)
    return Finding(name, given, tuple(tried))


@pytest.mark.parametrize(
    ("values", "verdict", "directions", "sizes"),
    [
        ((27, 40, 51), "holds", 3, 3),
        ((26.2, 40, 41), "holds", 3, 2),
        ((22, 40, 67), "holds", 3, 1),
        ((5.2, 40, 41), "unclear", 2, 2),
        ((4.4, 40, 41), "changes", 2, 2),
    ],
)
def test_direction_and_size_are_told_apart(values, verdict, directions, sizes):
    held = finding("placement", about(39), map(about, values))
    assert held.verdict == verdict
    assert [case.direction for case in held.cases].count("holds") == directions
    assert [case.size for case in held.cases].count("holds") == sizes


def test_noisy_boards_are_no_exceptions_and_an_absent_effect_is_not_said_to_hold():
    noisy = [about(value, 2.2) for value in (0.4, 3, 3, 4, 4, 3, 4, 5, 3.5, 6)]
    assert finding("first_player", about(3.7, 2.2), noisy).verdict == "unclear"
    absent = finding("first_player", about(0.1), [about(0), about(-0.2)])
    assert absent.verdict == "holds" and absent.title.startswith("the absence of")


def test_a_lead_that_nobody_has_is_not_put_to_the_test():
    level = totem_sim.robustness(players=GREEDY, games=100, boards=1)
    assert level.assumptions[0].best_chair is None
    assert "best_chair" not in [finding.name for finding in level.tested]
