import json
from dataclasses import replace

import pytest

from tests.helpers import bg_stats
from totem_sim import InputError
from totem_sim.game.board import load_board
from totem_sim.sheets.entries import GUEST, MAX_GAMES, Playtest
from totem_sim.sheets.playtests import load_playtests, read_playtests

CLEAN = "players,turns,minutes,winner\n2,48,9.5,1\n3,71,,3\n4,,20,?\n"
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
        'Note,Winner,Minutes,Turns,Players\n"two\nlines",1,9.5,48,2\n,3,,71,3,\nrain\nx,?,20,,4',
    ],
)
def test_a_log_as_a_spreadsheet_saves_it_is_the_same_log(tmp_path, text):
    assert read(tmp_path, text).games == read_playtests(text).games == GAMES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_keep_their_accents_in_any_encoding(tmp_path, encoding):
    log = read(tmp_path, "joueurs\tdurée\r\nÉloïse, Mémé\t12,5\r\n".encode(encoding))
    assert log.games == [Playtest(2, None, 12.5, None, ("Éloïse", "Mémé"))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header found"),
        (CLEAN.replace("players", "people"), "no column players; for 'people', if it holds"),
        ("players,turns\n2,\n", "no game has its turns"),
        (CLEAN.replace("winner", "Turns"), "two columns called turns"),
        ("Title\n\n" + CLEAN.replace("71", "many"), "row 5: turns must be .* not 'many'"),
        (CLEAN.replace("71", "1.000"), "row 3: turns"),
        (CLEAN.replace("71", "0"), "row 3: turns"),
        (CLEAN.replace("4,,", "5,,"), "row 4: players must be .* 1 to 4"),
        (CLEAN.replace("4,,", ",,"), "row 4: players is empty"),
        (CLEAN.replace("9.5,1", "9.5,3"), "row 2: winner, the winner's place .* 1 to 2"),
        (CLEAN.replace("9.5", "9:30"), "row 2: minutes .* such as 12.5"),
        (CLEAN.replace("9.5", "1h05"), "row 2: minutes"),
        ("Joueurs;Tours par joueur\n2;26", "'Tours par joueur' is not used .* call it turns"),
        ("joueurs;tours de table;gagnant\n2;25;1", "rounds are not turns: count the cards"),
        ("Joueurs;Tours;Durée;Temps\n2;50;9;9", "two columns called minutes"),
        ("players;turns\nAnn;40", "row 2: players must be a number, or names with commas"),
        ("players;turns\nAnn, ann;40", "row 2: players names 'Ann' twice"),
        ("players;turns\nAnn, 2;40", "row 2: a name .* is no number"),
        ("players;turns\nA,B,C,D,E;40", "row 2: players names 5 people"),
        ("players;winner\nAnn, Bob;Bobb", "row 2: the winner 'Bobb' .* did you mean 'Bob'"),
        ("players,turns\nAnn, Bob,40", "row 2: it has 3 cells.* list of names"),
        ("players,turns,rules_file\n2,40,../x.toml", "row 2: .* no such file is beside the log"),
        ("players,turns,rules_file\n2,40,x.toml", "row 2: .* no such file is beside the log"),
        ('{"games": [], "players": [], "plays": [{}]}', "BG Stats: plays 1 gameRefId"),
        (bg_stats([], "Totem Junior"), "no play of 'Totem'; --title names another game"),
        (CLEAN.replace("9.5", "9,5"), "row 2: it has 5 cells.* decimal comma"),
        (CLEAN.replace("71", '"71'), "row 3: .* quote"),
        ("players,turns,board\n2,40,small\n2,40,smal", "row 3: the board 'smal' is neither"),
        ("players,turns\n" + "2,40\n" * (MAX_GAMES + 1), "limit of 100,000"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_faulty_log_is_refused_with_its_row_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"log.csv: .*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "header",
    [
        "Joueurs;Tours;Durée (min);Vainqueur",
        "JOUEUR(S);Nombre de coups;Minute(s);Gagnante",
        'Players (in turn order);"turns\n(all players)";Time (min) per game;Winner\'s name',
    ],
)
def test_headings_may_be_french_or_carry_remarks(header):
    log = read_playtests(f"Date;{header}\n3 May;Zoé, Ann;52;11,5 min; ZOÉ\n4 May;ann ,zoé;60;;1")
    assert log.games == [
        Playtest(2, 52, 11.5, 1, ("Zoé", "Ann")),
        Playtest(2, 60, None, 1, ("Ann", "Zoé")),
    ]
    assert list(log.columns) == ["players", "turns", "minutes", "winner"]
    assert log.unused == {"Date": ""}


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("winner's name", "Ann"), ("Durée", "0:12"), ("minutes each", "5"), ("turns (guess)", "9")],
)
def test_beside_exact_headings_another_column_may_still_hold_anything(heading, cell):
    log = read_playtests(f"players,turns,{heading}\n2,48,{cell}\n,,{cell}")
    assert log.games == [Playtest(2, 48, None, None)] and list(log.unused) == [heading]


@pytest.mark.parametrize(
    ("minutes", "is_used"),
    [
        *((text, False) for text in ("0", "n/a", "forgot", "1440", "-3", "50.1", "1.99")),
        *((text, True) for text in ("49.9", "2.01")),
    ],
)
@pytest.mark.parametrize("turns", ["50", ""])
def test_an_absurd_time_costs_that_figure_and_is_named(turns, minutes, is_used):
    log = read_playtests("players,turns,minutes\n" + f"2,{turns},10\n" * 4 + f"2,{turns},{minutes}")
    assert len(log.games) == 5 and (log.games[4].minutes is not None) == is_used
    assert [entry.row for entry in log.left_out] == ([] if is_used else [6])


@pytest.mark.parametrize(
    ("heading", "minutes"),
    [
        *((text, 30) for text in ("Game duration", "Durée en minutes", "Temps de jeu (approx)")),
        *((text, 30) for text in ("Time (min)", "duration [by the clock]", "Minute(s)")),
        *((text, 0.5) for text in ("Duration (s)", "Duration(s)", "durée en secondes")),
        *((text, None) for text in ("setup minutes", "min age", "minutes (per player)", "Time")),
        *((text, None) for text in ("min/turn", "minutes (setup)", "Heure", "turn duration")),
    ],
)
def test_a_heading_counts_only_if_all_of_it_is_understood(heading, minutes):
    log = read_playtests(f"players,turns,{heading}\n2,50,30")
    assert log.games[0].minutes == minutes and (heading in log.unused) == (minutes is None)


def test_hours_are_hours():
    log = read_playtests("players,turns,duration (hrs)\n2,50,0.25\n2,44,12 min")
    assert [game.minutes for game in log.games] == [15, 12]


@pytest.mark.parametrize(
    "text",
    [
        'players,winner\n"Mum, Zoé and Léo",Léo\nZoe & Mum,Zoé',
        'players,winner\n"Mum\nZoé\nLéo",Léo\n"Zoé,\nMum",Zoé',
        "Joueurs;Gagnant\nMum, Zoé, et Léo;LEO\nzoe et mum;1",
        "Joueur 2,Joueur 1,Joueur 3,Gagnant\nZoé,Mum,Léo,3\nMum,Zoe,-,Zoe",
        "Number of players,Player 1,Player 2,Player 3,Winner\n3,Mum,Zoé,Léo,3\n2,Zoe,Mum,,Zoe",
        'Players,Player 1,Winner\n"Mum, Zoé, Léo",17,3\n"Zoé, Mum",4,1',
        'May\nplayers,winner\n"Mum, Zoé, Léo",3\n\nJune\nWinner,Player 1,Player 2\n1,Zoé,Mum',
    ],
)
def test_people_are_the_same_however_they_are_listed(text):
    games = [(game.people, game.winner) for game in read_playtests(text).games]
    assert games == [(("Mum", "Zoé", "Léo"), 3), (("Zoé", "Mum"), 1)]


def test_a_game_without_a_winner_was_not_finished_if_most_have_one():
    rows = ["50;Mum", "12;", "20;nobody (bedtime)", "44;Mum & Zoe", "52;Zoe", "9;Abandonnée"]
    log = read_playtests("players;turns;winner" + "".join(f"\nMum, Zoe;{row}" for row in rows))
    assert [(game.turns, game.winner) for game in log.games] == [(50, 1), (44, None), (52, 2)]
    assert [entry.row for entry in log.left_out] == [3, 4, 5, 7]
    assert len(read_playtests("players,turns,winner\n2,50,1\n2,40,").games) == 2


@pytest.mark.parametrize("row", ["Average,2,51", "Total games:,4,94", ",Moyenne,47.5"])
def test_a_row_of_sums_is_no_game(row):
    log = read_playtests(f"note,players,turns\nTotal chaos,2,50\n,2,44\n{row}")
    assert [game.turns for game in log.games] == [50, 44] and log.left_out[0].row == 4


def test_each_game_has_its_board_unless_no_cell_names_one(tmp_path):
    (tmp_path / "ours.toml").write_text(load_board("small").to_toml())
    log = read(tmp_path, "players,turns,plateau\n2,50,ours.toml\n2,44,Standard\n2,40,")
    assert [game.board for game in log.games] == ["ours.toml", "Standard", ""]
    assert log.boards["ours.toml"].grid == load_board("small").grid
    log = read(tmp_path, "players,turns,Board\n2,50,the wooden one")
    assert log.games == [Playtest(2, 50, None, None)] and list(log.unused) == ["Board"]


def test_an_export_may_give_its_order_by_position_and_names_namesakes():
    export = json.loads(bg_stats([{"scores": "2* 3"}, {"scores": "2* 3", "gameRefId": 8}]))
    for score, position in zip(export["plays"][0]["playerScores"], "21", strict=True):
        score["startPosition"] = position
    log = read_playtests(json.dumps(export).encode("utf-16"))
    assert log.games == [Playtest(2, None, None, 2, ("Bob", "Ann"))] and not log.notes
    export["games"][1]["name"] = "totem"
    assert "2 different games" in read_playtests(json.dumps(export)).notes[0]


def test_help_follows_the_person_whoever_starts(tmp_path):
    rows = "players;turns;rules_file\nAnn, Bo;50;help.toml\nBo, Ann;50;help.toml\nBo, Cy;9;young"
    (tmp_path / "help.toml").write_text("player2.pieces = 5")
    with pytest.raises(InputError, match=r"row 3: .* not clear whom 'help\.toml' helps"):
        read(tmp_path, rows)
    (tmp_path / "help.toml").write_text('people = ["Ann", "BO"]\nplayer2.pieces = 5')
    log = read(tmp_path, rows)
    helps = list(map(log.options_by_place, log.games))
    assert helps == [[{}, {"pieces": 5}], [{"pieces": 5}, {}], [{}, {}]]


def test_content_alone_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "help.toml").write_text("pieces = 5")
    log = read_playtests(b"players,turns,rules_file\n2,50,help.toml\n2,40,young\n2,55,")
    assert [game.turns for game in log.games] == [40, 55] and log.left_out[0].row == 2


def test_an_export_gives_the_plays_of_one_game():
    plays = [
        {"scores": "2 3*!", "durationMin": 12},
        {"scores": "2* 3", "gameRefId": 8},
        {"scores": "1 1 4* 2", "durationMin": 0},
        {"scores": "2* 3*"},
        {"scores": "2* 3", "ignored": True},
        {"scores": "2* 3", "usesTeams": True},
        {"scores": "2* 3 4 1 1"},
    ]
    log = read_playtests(bg_stats(plays))
    unordered = Playtest(2, None, None, None, ("Ann", "Bob"), is_in_order=False)
    assert log.games == [
        Playtest(2, None, 12, 1, ("Bob", "Ann")),
        replace(unordered, players=4, winner=3, people=(GUEST, GUEST, "ann (2)", "Ann")),
        unordered,
    ]
    assert [entry.row for entry in log.left_out] == [3, 4, 5, 6, 7]
    pretty = json.dumps(json.loads(bg_stats(plays)), indent=1)
    assert len(read_playtests(pretty, title=" chess").games) == 1
