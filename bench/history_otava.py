"""Runs Apache Otava with its defaults on the series that standard input has as JSON."""

import importlib
import json
import sys
import time


def main() -> None:
    series = importlib.import_module("otava.series")
    given: dict[str, list[float]] = json.load(sys.stdin)
    found = {}
    began = time.perf_counter()
    for name, values in given.items():
        metrics = {"value": series.Metric(1, 1.0)}
        one = series.Series(name, None, list(range(len(values))), metrics, {"value": values}, {})
        found[name] = [int(point.index) for point in one.analyze().change_points["value"]]
    json.dump({"found": found, "seconds": time.perf_counter() - began}, sys.stdout)


main()
