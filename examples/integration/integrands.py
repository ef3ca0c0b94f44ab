"""Textbook integrands: a product of two simple factors."""
import random

FACTORS = ["x", "x^2", "exp({}*x)", "sin({}*x)", "cos({}*x)"]


def generate(seed):
    rng = random.Random(seed)

    def pick(items):
        # Of the module's methods, only random() is promised to stay the same between versions.
        return items[int(rng.random() * len(items))]

    return ["*".join(pick(FACTORS).format(pick([2, 3, 4])) for _ in range(2))]
