import io

import pandas as pd
import pytest

import totem_sim
from totem_sim import InputError
from totem_sim.game.board import load_board
from totem_sim.runner.setup import Setup
from totem_sim.study.baseline import Baseline

CLEAN = (
    "name,hand_size,equal_turns,extra_cards,player1.mistakes,note\n"
    "Last round,,true,,,the usual cure\n"
    "Débutants,4,,,0.1,\n"
    ',,,"0,1",,\n'
)
AS_SAVED = (
    "\ufeffHouse rules\r\n\r\nName;Hand size;EQUAL_TURNS;extra_cards;player1.mistakes;Note;\r\n"
    "Last round;;VRAI;;;the usual cure;\r\n;;;;;;\r\n Débutants ;4;;;0,1;;\r\n;;;0,1;;;\r\n"
)
BASELINE = Baseline(Setup())


def read(tmp_path, text):
    (tmp_path / "v.csv").write_bytes(text.encode())
    return BASELINE.read_variants(tmp_path / "v.csv")


def designs(variants):
    return [(v.name, v.note, BASELINE.designs(v.changes)) for v in variants]


def test_a_table_as_people_save_it_is_the_clean_one_and_so_is_a_data_frame(tmp_path):
    clean = read(tmp_path, CLEAN)
    assert [variant.name for variant in clean] == ["Last round", "Débutants", "extra_cards=0,1"]
    assert BASELINE.designs(clean[1].changes)[2].setup.labels == ["planner:mistakes=0.1", "planner"]
    assert designs(read(tmp_path, AS_SAVED)) == designs(clean)
    assert designs(BASELINE.read_variants(pd.read_csv(io.StringIO(CLEAN)))) == designs(clean)


@pytest.mark.parametrize(
    "text",
    [
        "Nom;equal_turns;Pieces;Notes;Note 2\nlast;oui;;a;b\nshort;Non;6;;",
        "Rules\nname,equal_turns,note\nlast,yes,a; b\n\nLater\npieces,name,equal_turns\n6,short,no",
    ],
)
def test_a_table_may_be_french_or_have_two_headers(tmp_path, text):
    clean = "name,equal_turns,pieces,note\nlast,true,,a; b\nshort,false,6,"
    assert designs(read(tmp_path, text)) == designs(read(tmp_path, clean))


def test_every_bad_cell_is_named_in_one_message(tmp_path):
    text = "Title\nname,hand_size,decks,finish\na,9,,soon\n\nb,,,\nB,x,,\nc,,,,stray\n"
    with pytest.raises(InputError) as error:
        read(tmp_path, text)
    places = "2, column decks|3, column hand_size|3, column finish|6, column name|7, column 5"
    assert all(f"row {place}:" in str(error.value) for place in places.split("|")), error.value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no header found"),
        ("name,hand_size\n", "1 to 1,000 variants"),
        ("max_rounds\n" + "".join(f"{n}\n" for n in range(1, 1002)), "1 to 1,000 variants"),
        ("name,player1\na,evil.py:f\n", "only built-in players"),
        ("name;max_rounds\na;1,000\n", "thousands or a decimal"),
        ("name,hand sise\na,4\nname,pieces\nb,6", "v.csv: row 1, column hand sise: .* hand_size"),
        ("name,extra_cards\na,0.1\n", "a fraction, not a list.*cell B2"),
        ("name,hand_size\nBaseline,2\n", "baseline is the name"),
    ],
    ids=range(8),
)
def test_a_faulty_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_files_are_found_from_the_tables_folder_and_names_reach_every_output(tmp_path, run):
    (tmp_path / "b.toml").write_text(load_board("small").to_toml())
    (tmp_path / "v.csv").write_text("name,board\n=1+1 $x$ [b],b.toml\n")
    files = ("--csv", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    words = ("--variants", tmp_path / "v.csv", "--variant", "name=short pieces=6", "--games", 99)
    status, out, _ = run("compare", "--players", "greedy,greedy", *words, *files)
    assert status == 0 and "=1+1 $x$ [b]" in out and "short" in out
    assert set(pd.read_csv(tmp_path / "t.csv").variant) == {"baseline", "'=1+1 $x$ [b]", "short"}
    assert "=1+1 $x$ [b]" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="two variants are named"):
        totem_sim.compare(["name=a pieces=6", "name=a pieces=5"])
