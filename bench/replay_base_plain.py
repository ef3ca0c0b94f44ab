"""`replay_base_plain.py FILE FUNCTION INPUT` makes one call in a checkout, with none of the product's code."""
import datetime
import decimal
import fractions
import functools
import importlib
import itertools
import json
import os
import signal
import sys
import types
from collections.abc import Iterator

path, name, text = sys.argv[1:]
top = "src" if path.startswith("src/") else "."
sys.path.insert(0, top)
parts = os.path.relpath(path, top)[:-3].split("/")
if top == "src":
    # Its __init__ may need a version that only a build writes.
    sys.modules[parts[0]] = types.ModuleType(parts[0])
    sys.modules[parts[0]].__path__ = [os.path.join(top, parts[0])]
module = importlib.import_module(".".join(parts))
MAKERS = {
    "tuple": tuple, "map": dict, "float": float, "set": set, "frozenset": frozenset,
    "bytes": bytes.fromhex, "decimal": decimal.Decimal, "fraction": fractions.Fraction,
    "complex": lambda v: complex(*v), "timedelta": lambda v: datetime.timedelta(*v),
    "date": datetime.date.fromisoformat, "datetime": datetime.datetime.fromisoformat,
}


def untagged(node):
    if node.get("class") == "range":
        return range(node["v"]["start"], node["v"]["stop"], node["v"]["step"])
    if node.get("$") == "object":
        return getattr(module, node["class"])(**node["v"])
    return MAKERS[node["$"]](node["v"]) if "$" in node else node


def drained(value):
    return [drained(item) for item in itertools.islice(value, 1000)] if isinstance(value, Iterator) else value


def give_up(*_):
    raise TimeoutError()


case = json.loads(text, object_hook=untagged)
args, kwargs = (case, {}) if isinstance(case, list) else (case["args"], case["kwargs"])
call = functools.reduce(getattr, name.split("."), module)
signal.signal(signal.SIGALRM, give_up)
signal.alarm(5)
try:
    print(repr(drained(call(*args, **kwargs))), args)
except Exception as error:
    print("threw", type(error).__name__)
