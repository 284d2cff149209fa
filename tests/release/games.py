"""A signature of the seeded games of each released player, under every released setting."""

import hashlib
import json

import totem_sim
from tests.helpers import ROOT

# Releases 1.0.0, 1.1.0 and 1.2.0 wrote these.
FIRST, SECOND, THIRD = (ROOT / "tests" / "fixtures" / f"release-{number}" for number in (1, 2, 3))
# By name: how many play, and the settings.
SETUPS = {
    "alone": (1, "max_rounds=30"),
    "two": (2, ""),
    "three": (3, "equal_turns=true extra_cards=0,1,3 first=green"),
    "four": (4, "placement=mirrored seats=fixed"),
    "young": (2, "alternate=false colours=green,red first=player2 seats=fixed"),
    "one young": (2, "player1.young=true"),
    "crowded": (4, "board=small hand_size=2 ell_path=long-first discard=free"),
    "overshoot": (2, "board=quarters finish=overshoot ell_path=short-first pass_card=forced"),
    "jumping": (3, "board=large hand_size=1 ell_path=jump first_pickup=nearest finish=overshoot"),
    "anywhere": (2, "board=small placement=anywhere hand_size=8"),
    "fixed": (2, "hand_size=4 heads.red=c2,d2,h3 feet.red=a4,f8,i5 colours=red,yellow "
              "heads.yellow=a6,c5,g7 feet.yellow=b3,g2,h10"),
    "deck": (2, "hand_size=2 deck.straight1=2 deck.straight2=0 deck.straight_any=60 deck.ell=3 "
             "deck.diagonal1=1 deck.diagonal2=9 deck.diagonal_any=2 deck.pass=1"),
    "irregular": (3, "board=irregular hand_size=2 finish=overshoot colours=red,blue,green"),
    # The second release.
    "standard": (2, ""),
    "new cards": (3, "board=small hand_size=2 pieces=4 card.queen=straight:any+diagonal:any "
                  "deck.queen=2 card.ell=ell:3x1:jump card.hop=straight:2-3:jump+ell:3x2"),
    "short totems": (4, "pieces=5 hand_size=2 equal_turns=true placement=mirrored"),
    "two pieces": (2, "pieces=2 direction=towards rules=up-to hand_size=2 max_rounds=40"),
    "handicaps": (3, "pieces=5 hand_size=2 player1.pieces=3 player1.hand_size=3 first=player1 "
                  "player2.young=true player2.mistakes=0.2"),
    "generated": (2, "board=random:7 pieces=4 hand_size=2"),
    "lopsided": (4, "board=random:18446744073709551615:lopsided pieces=3 hand_size=2"),
    # The third release.
    "rotating": (3, "turn_order=rotating pieces=4 hand_size=2 equal_turns=true extra_cards=0,1"),
    "effects": (4, "board=small pieces=4 hand_size=2 effect.ell=bump effect.straight2=swap "
                "effect.diagonal1=again effect.pass=skip"),
    "all effects": (2, "pieces=4 hand_size=2 turn_order=rotating equal_turns=true "
                    "effect.straight_any=swap effect.straight1=skip effect.pass=again"),
    "spite": (2, "spite=true pieces=5 hand_size=2"),
    "one spiteful": (3, "player1.spite=true pieces=4 hand_size=2 player2.pieces=3"),
    "edition": (4, "board=edition rules=edition"),
    "edition for two": (2, "board=edition rules=edition"),
}  # fmt: skip


def signature(player, setup):
    count, text = SETUPS[setup]
    settings = dict(word.split("=") for word in text.split())
    if settings.get("board") == "irregular":
        settings["board"] = FIRST / "irregular.toml"
    options = {"players": [player, player, "greedy", player][:count], "settings": settings}
    try:
        run = totem_sim.simulate(
            games=6 if player.startswith("search") else 200, seed=11, **options
        )
    except totem_sim.InputError:
        return "refused"
    wins = [n for by in (run.by_order, run.by_colour, run.by_player) for n in by.wins.tolist()]
    counted = [run.unfinished, run.turns.value, *wins]
    game = totem_sim.replay(10**9, seed=2**64 - 1, **options).to_dict()
    turns = [[turn[key] for key in ("colour", "card", "to", "drew")] for turn in game["turns"]]
    return hashlib.sha256(json.dumps([counted, turns, game["winner"]]).encode()).hexdigest()[:8]
