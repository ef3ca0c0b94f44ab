"""The yardstick: what a plain CPython script does with json and hashlib.

    baseline.py verify CHAIN      prints the terminal
    baseline.py crosscheck A B    prints the dual receipt's hash

It handles the benchmark's envelope chains only, whose metrics are all floats.
"""
import hashlib
import json
import sys


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def verify(path):
    with open(path, encoding="utf-8") as file:
        chain = json.load(file)
    previous = "0" * 64
    for receipt in chain:
        link, stated = receipt.pop("prev_hash"), receipt.pop("chain_hash")
        if link != previous or sha256(previous + canonical(receipt)) != stated:
            sys.exit("INVALID")
        previous = stated
    return chain, previous


def measure(path):
    chain, terminal = verify(path)
    lanes, sources, identities = {}, [], set()
    for receipt in chain:
        source = receipt["context"].pop("source")
        identities.add(canonical(receipt["context"]))
        for result in receipt["results"]:
            if result["state"] == "MEASURED":
                lanes[result["lane"]] = result["metrics"]
                sources.append(source)
    return terminal, lanes, sources, identities


def row(lane, a, b):
    deltas = {}
    for name in sorted(a.keys() & b.keys()):
        scale = max(abs(a[name]), abs(b[name]), 1e-12)
        deltas[name] = abs(a[name] / scale - b[name] / scale)
    worst = max(deltas, key=deltas.get)
    return {
        "lane": lane,
        "verdict": "CONSISTENT" if deltas[worst] <= 0.01 else "DIVERGENT",
        "max_rel_delta": deltas[worst],
        "worst_metric": worst,
        "metrics_compared": len(deltas),
        "deltas": deltas,
    }


def crosscheck(path_a, path_b):
    a_terminal, a, a_sources, a_identities = measure(path_a)
    b_terminal, b, b_sources, b_identities = measure(path_b)
    if len(a_identities | b_identities) != 1:
        sys.exit("INCOMPARABLE")
    lanes = [row(lane, a[lane], b[lane]) for lane in sorted(a.keys() & b.keys())]
    agreed = all(lane["verdict"] == "CONSISTENT" for lane in lanes)
    return sha256(canonical({
        "schema": "szl.crosscheck.v2",
        "tolerance": 0.01,
        "a_terminal": a_terminal,
        "b_terminal": b_terminal,
        "sources": {"a": a_sources, "b": b_sources},
        "lanes": lanes,
        "honesty": "UNSIGNED_HONEST; integrity does not prove accuracy or identity",
        "verdict": "CONSISTENT" if agreed else "DIVERGENT",
    }))


if __name__ == "__main__":
    print(verify(sys.argv[2])[1] if sys.argv[1] == "verify" else crosscheck(*sys.argv[2:]))
