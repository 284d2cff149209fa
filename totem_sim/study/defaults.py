"""Defaults and limits. They stand apart so that `--help` can show them without loading numba."""

# Each is what two cores play in well under half a minute, with the default player.
GAMES = {
    "simulate": 100_000,
    "seats": 400_000,
    "placement": 200_000,
    "young": 80_000,
    "compare": 200_000,
    "luck": 150_000,
    "flow": 100_000,
    "tournament": 40_000,
    "robustness": 30_000,
    "calibrate": 5_000,
    "sweep": 50_000,
    "tune": 200_000,
    "design": 40_000,
    "advise": 200_000,
    "review": 40_000,  # for each turn
    "habits": 64_000,
    "handicap": 64_000,
}
USUAL_GAMES = 100_000  # for a question that is not listed
GAMES_A_COUNT = 100_000  # the most by default, with --for-players
REPORT_GAMES = {"quick": 20_000, "default": 120_000, "thorough": 1_000_000}
LAB_GAMES = {"board": 20_000, "rules": 60_000, "even": 32_000}  # for a search that a click starts
LAB_BOARDS_TRIED = 120

COUNTS = (2, 3, 4)
MAX_BOARDS = 1000
PRECISION_CAP = 10**8
DECISION_CAP = 1_280_000

MARGIN = 1.0
TUNE_MARGIN = 0.5
SECONDS_PER_TURN = 10.0
ENTRANTS = "child,greedy,planner,expert"
TRIALS = 60
BOARDS_TRIED, SIZE = 224, 10
FAMILY = "child,planner"
WITHIN = 3.0  # points from a handicap's target
EVEN_WITHIN = 5.0  # and from a fair share, for a whole table
