"""Playing many games: set-ups, chunks, threads, Dask and the run store."""
