"""One module for each question: its games, its result, its answer, its tables and its charts."""
