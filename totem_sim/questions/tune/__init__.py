"""tune: the smallest change of rules that meets a designer's goals."""
