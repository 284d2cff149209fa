"""The search for the smallest change that meets a designer's goals."""
