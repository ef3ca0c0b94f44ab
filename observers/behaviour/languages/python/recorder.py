"""Inside the project's own tests: writes down each test's result, and the probes that it ran.

Every interpreter that the test command starts imports this. It is also a plug-in of pytest.
PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import json
import os
import sys
import traceback
import unittest
from types import FrameType
from typing import Any, ClassVar

from .probes import Probes, load_through

FOLDER = os.environ["CROSSCHECK_RECORDS"]
# Names the running test, also to the programs that it starts.
CURRENT = "CROSSCHECK_TEST"
# Tests that another test runs are its data, and none of the project's.
NESTED = CURRENT in os.environ
# Tests may replace these.
write, dumps, environ = os.write, json.JSONEncoder().encode, os.environ


class Records:
    file = os.open(
        os.path.join(FOLDER, f"{os.getpid()}.events"), os.O_WRONLY | os.O_CREAT | os.O_APPEND
    )
    test = environ.get(CURRENT)
    seen: ClassVar[set[int]] = set()
    under_pytest = False
    seeds: Any = None


def say(**event: Any) -> None:
    write(Records.file, (dumps(event) + "\n").encode())


def note(probe: int) -> None:
    if probe not in Records.seen:
        Records.seen.add(probe)
        say(test=Records.test, probe=probe)
        if Records.seeds:
            Records.seeds.note_changed_line()


def enter(test: str | None) -> None:
    Records.test, Records.seen = test, set()
    if test is None:
        environ.pop(CURRENT, None)
    else:
        environ[CURRENT] = ascii(test)[1:-1][:1000]


class Pytest:
    """The hooks of the outermost pytest."""

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        enter(nodeid)

    def pytest_runtest_logfinish(self) -> None:
        enter(None)

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.pytest_runtest_logreport(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            lines = report.longreprtext.splitlines()
            crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
            error = crash or "\n".join(
                [line[1:] for line in lines if line[:2] == "E "] or lines[-1:]
            )
            say(test=report.nodeid, error=error[:2000])
        elif report.passed and report.when == "call":
            say(test=report.nodeid)


def pytest_configure(config: Any) -> None:
    if NESTED or Records.under_pytest:
        return
    Records.under_pytest = True
    # One failure must not hide the results of the other tests.
    config.option.continue_on_collection_errors, config.option.maxfail = True, 0
    config.pluginmanager.register(Pytest())


def unittest_name(test: Any) -> str:
    """`module::Class::test`. What stands for a module or a class that failed is named for that."""
    name: str = getattr(test, "test_case", test).id()
    if name.startswith("unittest.loader."):
        return name.split(".", 3)[-1]
    if name.startswith(("setUp", "tearDown")):
        place = name[name.find("(") + 1 : -1]
        return place if "Module" in name.split()[0] else "::".join(place.rsplit(".", 1))
    return "::".join(name.rsplit(".", 2))


def watch_unittest() -> None:
    def watch(method: str) -> None:
        usual = getattr(unittest.TestResult, method)

        def watched(result: Any, test: Any, *more: Any) -> Any:
            if not Records.under_pytest:
                failure = more[-1] if more else None
                if method in ("startTest", "stopTest"):
                    enter(unittest_name(test) if method == "startTest" else None)
                elif failure:
                    error = "".join(traceback.format_exception_only(*failure[:2]))
                    say(test=unittest_name(test), error=error[-2000:])
                elif method == "addSuccess":
                    say(test=unittest_name(test))
            return usual(result, test, *more)

        setattr(unittest.TestResult, method, watched)

    for method in ["startTest", "stopTest", "addSuccess", "addError", "addFailure", "addSubTest"]:
        watch(method)


def trace_script(numbers: dict[str, int], path: str) -> None:
    """A file that is run as the program is not imported, so its statements are known by line."""
    starts = [(int(probe.split(":")[0]), at) for probe, at in numbers.items() if probe[-1] == "s"]

    def on_event(frame: FrameType, event: str, _: Any) -> Any:
        if event == "call" and os.path.realpath(frame.f_code.co_filename) != path:
            return None
        for number in (at for line, at in starts if event == "line" and line == frame.f_lineno):
            note(number)
        return on_event

    sys.settrace(on_event)


def start() -> None:
    with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as file:
        settings = json.load(file)
    probes = Probes(settings["root"], settings["probes"], note)
    load_through(probes.compiled)
    script = os.path.realpath(sys.argv[0]) if getattr(sys, "argv", None) else ""
    if script in probes.files:
        trace_script(probes.files[script], script)
    if not NESTED:
        watch_unittest()
    if any(path.endswith(".py") for path, _ in settings["functions"]):
        from .own import Project
        from .seeds import record

        Project.root = settings["root"]
        Records.seeds = record(settings["functions"], FOLDER)
