"""handicap: the help that gives a weaker player, or a whole table, a fair chance."""
