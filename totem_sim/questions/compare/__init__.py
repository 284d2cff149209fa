"""compare: which variant is better? Each is played on the same game numbers as the baseline."""
