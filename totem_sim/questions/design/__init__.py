"""design: new boards that meet a designer's goals."""
