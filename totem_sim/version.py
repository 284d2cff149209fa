"""The versions that outputs and stored runs carry."""

VERSION = "2.0.0"

# Raise this whenever game i of a seed becomes another game for a reason other than a player's
# choices (players have versions of their own). tests/test_signature.py notices when it is due.
RULES_VERSION = 1
