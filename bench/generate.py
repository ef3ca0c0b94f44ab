"""Writes a seeded, synthetic envelope chain and prints its terminal.

    generate.py chain PATH RECEIPTS sorted|unsorted SIDE    receipts of about 1 KB, indented
    generate.py wide PATH KEYS                              one receipt with shuffled keys
"""
import json
import random
import sys

from baseline import canonical, sha256

METRICS = ["recall@10", "ndcg@10", "mrr@10", "map@10", "p50_ms", "p99_ms"]


def measurements(count, side):
    truth, noise = random.Random(1), random.Random(side)
    context = {
        "machine": {"identity": sha256("machine"), "cpu": "x86-64", "os": "Linux", "python": "3.11.9"},
        "dataset_revision": "synthetic-1",
        "model_revision": "bm25-k1=1.5-b=0.75",
        "parameters": {"top_k": 10, "k1": 1.5, "b": 0.75},
        "input_hashes": {name: sha256(name) for name in ("corpus", "queries", "qrels")},
        "source": {"repository": "example/" + side, "commit": sha256(side)[:40]},
    }
    for index in range(count):
        metrics = {name: truth.random() * noise.uniform(1, 1.005) for name in METRICS}
        result = {"state": "MEASURED", "lane": f"lane-{index}", "metrics": metrics}
        yield {"harness": "synthetic-" + side, "context": context, "results": [result]}


def write(path, payloads, sort_keys):
    previous, opening = "0" * 64, "[\n  "
    with open(path, "w", encoding="utf-8") as file:
        for payload in payloads:
            terminal = sha256(previous + canonical(payload))
            receipt = {**payload, "prev_hash": previous, "chain_hash": terminal}
            file.write(opening + json.dumps(receipt, indent=2, sort_keys=sort_keys).replace("\n", "\n  "))
            previous, opening = terminal, ",\n  "
        file.write("\n]\n")
    return previous


if __name__ == "__main__":
    shape, path, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
    if shape == "chain":
        print(write(path, measurements(count, sys.argv[5]), sys.argv[4] == "sorted"))
    else:
        keys = random.Random(1).sample(range(count), count)
        print(write(path, [{"wide": {f"key-{key}": key for key in keys}}], False))
