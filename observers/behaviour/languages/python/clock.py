"""A clock and random numbers that are the same in every case. Sleeping only moves the clock."""

from __future__ import annotations

import datetime
import gc
import os
import random
import selectors
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

START, UPTIME = 1_700_000_000, 1000
# A loop that waits for the clock to move would never end, so after this many reads it moves by itself.
STILL_READS = 1000
LATE_TIMERS = 8
FIRST_DRAW = random.Random(0).getrandbits(30)

real_time, real_sleep = time.perf_counter, time.sleep


class Clock:
    # All the seconds that have passed, and those that the user's code has waited.
    passed = waited = 0.0
    reads = 0
    # Whether the case asked for the date.
    dated = False
    # The source of `os.urandom`, and how much it has given.
    entropy: random.Random | None = None
    given = 0
    # Whether the shared generator has been used since it was seeded, which takes as long as a small case.
    stirred = True


def now() -> float:
    Clock.reads += 1
    if Clock.reads > STILL_READS:
        Clock.passed += 0.001
    return Clock.passed


def let_pass(seconds: float) -> None:
    Clock.passed += seconds


def wait(seconds: float) -> None:
    let_pass(seconds)
    # How long one thread waits for another is a matter of chance.
    if threading.active_count() == 1:
        Clock.waited += seconds


def sleep(seconds: float) -> None:
    if seconds < 0:
        real_sleep(seconds)
    Clock.reads += 1
    wait(seconds)
    # Another thread may be what is waited for.
    if threading.active_count() > 1:
        real_sleep(min(seconds, 0.001))


def urandom(size: int) -> bytes:
    Clock.entropy = Clock.entropy or random.Random(1)
    Clock.given += size
    return Clock.entropy.randbytes(size)


def reset() -> None:
    Clock.passed = Clock.waited = Clock.reads = Clock.given = 0
    Clock.entropy, Clock.dated = None, False
    if Clock.stirred:
        random.seed(0)
        Clock.stirred = False
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def drawn() -> int | None:
    """A number that is equal for cases that drew equally many random numbers, or None for none."""
    if not Clock.stirred and not Clock.given:
        return None
    following = random.getrandbits(30)
    return following + Clock.given if Clock.given or following != FIRST_DRAW else None


def watch_generator() -> None:
    """Every function of `random` comes down to one of these four methods of its generator."""

    def watched(usual: Callable[..., Any]) -> Callable[..., Any]:
        def method(*args: Any, **kwargs: Any) -> Any:
            Clock.stirred = True
            return usual(*args, **kwargs)

        return method

    names = ("random", "getrandbits", "seed", "setstate")
    methods = {name: watched(getattr(random, name)) for name in names}
    vars(vars(random)["_inst"]).update(methods)
    vars(random).update(methods, _urandom=urandom)


class Selector(selectors.DefaultSelector):
    """With this, an event loop moves the clock to its next timer, and does not wait for it."""

    def select(self, timeout: float | None = None) -> Any:
        is_alone = threading.active_count() == 1
        events = super().select(timeout and min(timeout, 0 if is_alone else 0.02))
        if timeout and not events:
            wait(timeout)
        return events


def run_late_timers(loop: Any) -> None:
    """A callback may be called after the last step has returned."""
    pause = sys.modules["asyncio"].sleep
    for _ in range(LATE_TIMERS):
        due = [timer.when() for timer in loop._scheduled if not timer.cancelled()]
        loop.run_until_complete(pause(min(due, default=0) - loop.time()))


def today() -> float:
    Clock.dated = Clock.dated or sys._getframe(1).f_globals.get("__name__") != "logging"
    return START + now()


def install() -> None:
    def of_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda seconds=None: convert(START + now() if seconds is None else seconds)

    def in_nanoseconds(read: Callable[[], float]) -> Callable[[], int]:
        return lambda: round(read() * 1e6) * 1000

    clocks: dict[str, Callable[[], float]] = {"time": today}
    clocks.update(dict.fromkeys(["monotonic", "perf_counter"], lambda: UPTIME + now()))
    strftime = time.strftime
    vars(time).update(
        {**clocks, **{f"{name}_ns": in_nanoseconds(read) for name, read in clocks.items()}},
        sleep=sleep,
        gmtime=of_now(time.gmtime),
        localtime=of_now(time.localtime),
        strftime=lambda form, moment=None: strftime(form, moment or time.localtime()),
    )
    vars(selectors).update(DefaultSelector=Selector)
    vars(os).update(urandom=urandom)
    watch_generator()
    # A subclass in its place would fail `isinstance`, so the class's own table is written to.
    gc.get_referents(vars(datetime.datetime))[0].update(
        now=classmethod(lambda kind, tz=None: kind.fromtimestamp(time.time(), tz)),
        utcnow=classmethod(lambda kind: kind.fromtimestamp(time.time())),
    )
    sys._clear_type_cache()
