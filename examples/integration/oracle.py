"""Integration by SymPy, and the invariant that judges every side, SymPy included."""
import sympy

x = sympy.Symbol("x")
# How the other libraries spell things.
NAMES = {"x": x, "e": sympy.E, "i": sympy.I, "arctan": sympy.atan, "abs": sympy.Abs}
# Positive, so that every generated integrand is real and smooth there.
POINTS = [sympy.Rational(n, 7) for n in (2, 5, 11, 17)]


def read(text):
    return sympy.sympify(text, locals=NAMES)


def integrate(integrand):
    answer = sympy.integrate(read(integrand), x)
    if answer.has(sympy.Integral):
        raise NotImplementedError("left unevaluated")
    return str(answer)


def differentiates_back(answer, integrand):
    """Whether the answer's derivative is the integrand, at each point.

    An answer that cannot be read or evaluated raises, and the verdict is at best INCOMPARABLE.
    """
    slope, wanted = read(answer).diff(x), read(integrand)
    pairs = [(complex(slope.evalf(30, {x: p})), complex(wanted.evalf(30, {x: p}))) for p in POINTS]
    return all(abs(a - b) <= 1e-9 * (1 + abs(b)) for a, b in pairs)


def versions():
    return {"sympy": sympy.__version__}
