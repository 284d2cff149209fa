"""The balance report: what to play, its sections, and its pages."""
