"""The headings of a playtest log, in English or French. One counts only if all of it is known."""

import difflib
import re
from functools import lru_cache
from typing import NamedTuple

from totem_sim.sheets.sheet import IsHeader, folded


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The minutes in each unit of time.
UNITS: dict[str, float] = {
    **dict.fromkeys(_set("minutes minute mins min mn m"), 1),
    **dict.fromkeys(_set("hours hour hrs hr h heures heure"), 60),
    **dict.fromkeys(_set("seconds second secondes seconde secs sec s"), 1 / 60),
}
_OWN_WORDS = {
    "players": _set("players player joueurs joueur joueuses joueuse participants participant"),
    "turns": _set("turns tours coups"),
    "minutes": _set("minutes minute mins min mn duration duree temps hours seconds secondes"),
    "winner": _set("winner winners vainqueur vainqueurs gagnant gagnante gagnants gagnantes"),
    "rules_file": _set("rulesfile"),
    "board": _set("board plateau"),
}
_FILLERS = _set(
    "number no of in total game games play played name names approx nombre nb nbre n de du des "
    "en totale partie parties jeu joue joues jouee jouees nom noms prenom prenoms environ"
)
_TIMES_WITH_A_UNIT = _set("time length")  # alone, these may be the time of day, or turns
_ROUNDS = _set("round rounds manche manches table")
_OTHER_MEANINGS = _ROUNDS | _set(
    "per par each chacun chacune age ages score scores points colour color couleur days jours ms"
)
_PARTS_OF_A_GAME = ("setup", "set up", "mise en place", "winner", "gagnant", "vainqueur")
_NEAR_WORDS = {word: column for column, words in _OWN_WORDS.items() for word in sorted(words)} | {
    **dict.fromkeys(("time", "length", "playtime"), "minutes"),
    **dict.fromkeys(("moves", "turn"), "turns"),
    **dict.fromkeys(("won", "win"), "winner"),
    **dict.fromkeys(("people", "who"), "players"),
    **dict.fromkeys(("rules", "regles"), "rules_file"),
}
_HOLDS = {
    "players": "the number of players, or their names",
    "turns": "the cards that everybody played together",
    "minutes": "the minutes of a whole game",
    "winner": "who won",
    "rules_file": "the rules file that was played",
    "board": "the board that was played",
}
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ANY_OWN_WORD = re.compile("|".join([*_NEAR_WORDS, "fichier"]))
_SUMS = _set("total totals totaux average averages avg mean moyenne moyennes")
_LONGEST = 200


class Heading(NamedTuple):
    column: str  # such as "turns", or "player2"
    unit: float = 1  # in minutes


@lru_cache(maxsize=1024)
def read_heading(cell: str) -> Heading | None:
    if not _ANY_OWN_WORD.search(folded(cell)):  # a quick way out, as every row may be a header
        return None
    text = _simplified(cell)
    words = set(_words(_BRACKETS.sub(" ", text))) - _FILLERS
    remarks = [_words(remark) for remark in _BRACKETS.findall(text)]
    in_remarks = {word for remark in remarks for word in remark}
    if in_remarks & _OTHER_MEANINGS or any(" ".join(r) in _PARTS_OF_A_GAME for r in remarks):
        return None
    units = {UNITS[word] for word in words | in_remarks if word in UNITS}
    times = _OWN_WORDS["minutes"] | (_TIMES_WITH_A_UNIT if units else set())
    if words & times and words <= times | UNITS.keys():
        return Heading("minutes", *units) if len(units) <= 1 else None
    if any(remark and set(remark) <= UNITS.keys() for remark in remarks):
        return None
    places = words & set("123456789")
    if len(places) == 1 and words - places and words - places <= _OWN_WORDS["players"]:
        return Heading(f"player{places.pop()}")
    for column, own in _OWN_WORDS.items():
        if words and words <= own:
            return Heading(column)
    return None


def advice_on(cell: str) -> str:
    """What would make an unused heading count, if it is near one that does."""
    words = set(_words(_simplified(cell))) - _FILLERS
    column = _near_column(cell)
    if words & _ROUNDS and (column == "turns" or words <= _ROUNDS - {"table"}):
        return "rounds are not turns: count the cards that everybody played, and call that turns"
    return f"if it holds {_HOLDS[column]}, call it {column}" if column else ""


def is_log_header(cells: list[str]) -> IsHeader:
    columns = {heading.column for heading in map(read_heading, cells) if heading}
    if not columns & {"players", "player1"}:
        return IsHeader.PERHAPS if len(columns) > 1 else IsHeader.NO
    return IsHeader.SURELY if columns & {"turns", "minutes", "winner"} else IsHeader.PERHAPS


@lru_cache(maxsize=1024)
def is_label_of_sums(cell: str) -> bool:
    """Such as "Total", or "Average turns:"."""
    words = set(_words(_BRACKETS.sub(" ", cell[:_LONGEST].lower())))
    labels = words & _SUMS
    others = words - labels - _FILLERS - {"grand", "général", "générale"}
    return bool(labels) and others <= _NEAR_WORDS.keys()


def _near_column(cell: str) -> str | None:
    for word in _words(_simplified(cell)):
        if near := difflib.get_close_matches(word, _NEAR_WORDS, n=1, cutoff=0.8):
            return _NEAR_WORDS[near[0]]
    return None


def _simplified(cell: str) -> str:
    if len(cell) > _LONGEST:
        return ""
    text = re.sub(r"rules[ _-]?file|fichier des? regles", "rulesfile", folded(cell))
    text = re.sub(r"(?<!duration)(?<!duree)(?<!time)(?<!temps)(?<=\w)\(s\)", "s", text)
    text = re.sub(r"['’]s\b|\b[dls]['’]|\b(per|each) game|par partie", " ", text)
    return re.sub(r"/ ?(?=player|joueur|person|turn|tour)", " per ", text)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|%", text)
