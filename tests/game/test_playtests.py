import pytest

from totem_sim import InputError
from totem_sim.game.playtests import MAX_ROWS, Playtest, load_playtests

CLEAN = "players,turns,minutes,winner\n2,48,9.5,1\n3,71,,3\n4,,20,\n"
GAMES = [Playtest(2, 48, 9.5, 1), Playtest(3, 71, None, 3), Playtest(4, None, 20, None)]


def read(tmp_path, text):
    (tmp_path / "log.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_playtests(tmp_path / "log.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").upper(),
        CLEAN.replace("9.5", '"9,5"').replace("48", "48.0"),
        CLEAN.replace(",", " , ").replace("\n", "\n\n,,,\n  "),
        'sep=,\n"Our" games; players, and more\nPlayers,Ann,Bob\n\n' + CLEAN,
        'Note,Winner,Minutes,Turns,Players\n"two\nlines",1,9.5,48,2\n,3,,71,3,\nrain\nx,,20,,4',
    ],
)
def test_a_log_as_a_spreadsheet_saves_it_is_the_same_log(tmp_path, text):
    assert read(tmp_path, text) == GAMES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header found"),
        (CLEAN.replace("players", "people"), "no header found"),
        ("players,turns\n2,\n", "no game has its turns"),
        (CLEAN.replace("winner", "Turns"), "two columns called turns"),
        ("Title\n\n" + CLEAN.replace("71", "many"), "row 5: turns must be .* not 'many'"),
        (CLEAN.replace("71", "1.000"), "row 3: turns"),
        (CLEAN.replace("71", "0"), "row 3: turns"),
        (CLEAN.replace("4,,", "5,,"), "row 4: players must be .* 1 to 4"),
        (CLEAN.replace("4,,", ",,"), "row 4: players is empty"),
        (CLEAN.replace("9.5,1", "9.5,3"), "row 2: winner, the winner's place .* 1 to 2"),
        (CLEAN.replace("9.5", "9:30"), "row 2: minutes .* such as 12.5"),
        (CLEAN.replace("9.5", "nan"), "row 2: minutes"),
        (CLEAN.replace("9.5", "9,5"), "row 2: it has 5 cells.* decimal comma"),
        (CLEAN.replace("71", '"71'), "row 3: .* quote"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("players,turns\n" + "2,40\n" * (MAX_ROWS + 1), "limit of 100,000"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_faulty_log_is_refused_with_its_row_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"log.csv: .*{message}"):
        read(tmp_path, text)
