"""Users' own players."""
