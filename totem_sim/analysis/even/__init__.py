"""`handicap --even`: help for each player, so that everybody wins about a fair share."""
