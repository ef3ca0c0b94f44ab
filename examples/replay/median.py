"""Synthetic: a port of plain.ts that takes the upper of the two middle values."""


def median(values: list[int]):
    return sorted(values)[len(values) // 2] if values else None
