"""New boards that meet a designer's goals."""
