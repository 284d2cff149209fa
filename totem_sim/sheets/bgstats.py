"""One game's plays, from the JSON export of the app BG Stats."""

import difflib
from collections import Counter
from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from totem_sim.errors import InputError, quoted
from totem_sim.game.layout import MAX_PLAYERS
from totem_sim.sheets.entries import GUEST, MAX_GAMES, MAX_NAME, Playtest, Playtests, name_key


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Named(_Record):
    id: int
    name: str | None = None
    is_anonymous: bool | None = None


class _Score(_Record):
    player_ref_id: int
    winner: bool | None = None
    start_player: bool | None = None
    seat_order: int | None = None
    start_position: str | int | None = None  # free text in the app


class _Play(_Record):
    game_ref_id: int
    player_scores: list[_Score] | None = None
    duration_min: float | None = None
    ignored: bool | None = None
    uses_teams: bool | None = None


class _Export(_Record):
    games: list[_Named]
    players: list[_Named]
    plays: list[_Play]


def read_export(text: str, title: str) -> Playtests:
    try:
        export = _Export.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        cause = ": ".join(filter(None, (place, fault["msg"])))
        raise InputError(f"not an export of BG Stats: {cause}") from None
    titles = {game.id: game.name or "" for game in export.games}
    ids = {number for number, name in titles.items() if name_key(name) == name_key(title)}
    plays = [(row, play) for row, play in enumerate(export.plays, 1) if play.game_ref_id in ids]
    if not plays:
        others = {name_key(name)[:MAX_NAME]: name for key, name in titles.items() if key not in ids}
        near = [key for key in others if name_key(title) in key]
        near = near or difflib.get_close_matches(name_key(title), others, n=1)
        hint = f", such as {quoted(others[near[0]])}" if near else ""
        raise InputError(f"it has no play of {quoted(title)}; --title names another game{hint}")
    if len(plays) > MAX_GAMES:
        raise InputError(f"more than the limit of {MAX_GAMES:,} games")
    names, log = _names(export.players), Playtests([], title=titles[min(ids)])
    for row, play in plays:
        if reason := _why_unusable(play, names):
            log.leave_out(row, f"the game, as {reason}")
        else:
            log.games.append(_game(row, play, names, log))
    namesakes = Counter(play.game_ref_id for _, play in plays)
    if len(namesakes) > 1:
        log.notes.append(
            f"{len(namesakes)} different games in the export are called {quoted(title)}, and their "
            f"plays ({' + '.join(map(str, namesakes.values()))}) are pooled. If only one is this "
            "game, rename the others in BG Stats."
        )
    return log


def _names(players: list[_Named]) -> dict[int, str]:
    """The app tells namesakes apart, so their names must too."""
    names, seen = {}, Counter[str]()
    for player in players:
        name = " ".join((player.name or "").split())[:MAX_NAME]
        if player.is_anonymous or not name_key(name):
            names[player.id] = GUEST
            continue
        seen[name_key(name)] += 1
        copy = seen[name_key(name)]
        names[player.id] = name if copy == 1 else f"{name} ({copy})"
    return names


def _why_unusable(play: _Play, names: Mapping[int, str]) -> str:
    ids = [score.player_ref_id for score in play.player_scores or []]
    if play.ignored:
        return "it is marked to be ignored"
    if play.uses_teams:
        return "it was played in teams"
    if not 2 <= len(ids) <= MAX_PLAYERS:
        return f"it lists {len(ids)} in place of 2 to {MAX_PLAYERS} players"
    if not all(number in names for number in ids):
        return "the export lacks one of its players"
    named = [name_key(names[number]) for number in ids if names[number] != GUEST]
    return "it lists somebody twice" if len(set(named)) < len(named) else ""


def _in_turn_order(scores: list[_Score]) -> tuple[list[_Score], bool]:
    """The scores from the starter on, and whether the starter is known."""
    by_position = {str(score.start_position).strip(): score for score in scores}
    positions = [str(place) for place in range(1, len(scores) + 1)]
    if by_position.keys() == set(positions):
        scores = [by_position[position] for position in positions]
        if not any(score.start_player for score in scores):
            return scores, True
    scores = sorted(scores, key=lambda score: score.seat_order or 0)
    starters = [at for at, score in enumerate(scores) if score.start_player]
    if len(starters) != 1:
        return scores, False
    return scores[starters[0] :] + scores[: starters[0]], True


def _game(row: int, play: _Play, names: Mapping[int, str], log: Playtests) -> Playtest:
    scores, is_in_order = _in_turn_order(play.player_scores or [])
    winners = [place for place, score in enumerate(scores, 1) if score.winner]
    if len(winners) != 1:
        log.leave_out(row, f"its winner, as it has {len(winners) or 'none'}")
    winner = winners[0] if len(winners) == 1 else None
    people = tuple(names[score.player_ref_id] for score in scores)
    return Playtest(
        len(people), None, play.duration_min, winner, people, is_in_order=is_in_order, row=row
    )
