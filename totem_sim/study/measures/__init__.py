"""The catalogue of measures, and playing the games that a set of them needs."""
