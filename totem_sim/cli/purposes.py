"""What a designer wants to do. `--help` lists the commands under these, in this order."""

from click import Group

START = Group("Start here")
MEASURE = Group("Measure a design")
COMPARE = Group("Compare variants")
IMPROVE = Group("Design a better game")
FAMILY = Group("Take it to a real table")
PLAY = Group("Learn to play it well")
PURPOSES = START, MEASURE, COMPARE, IMPROVE, FAMILY, PLAY
