"""When to look at a growing run. The counts are fixed in advance, so threads cannot move them."""


def looks(first: int, cap: int, growth: float) -> list[int]:
    """Game counts that grow by a factor, from `first` to `cap`."""
    counts = [min(first, cap)]
    while counts[-1] < cap:
        counts.append(min(int(counts[-1] * growth), cap))
    return counts


def width_looks(cap: int) -> list[int]:
    """Stopping on an interval's width is harmless, so it may be checked often."""
    return looks(1000, cap, 1.125)


def verdict_looks(cap: int) -> list[int]:
    """Every look at a verdict widens its intervals, so these are few."""
    return looks(10_000, cap, 2)
