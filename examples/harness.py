"""A harness that seals its results and has a crosscheck server check them.

Usage: python3 examples/harness.py http://127.0.0.1:8787

It needs only the standard library. Every number and name in it is synthetic.
"""

import hashlib
import json
import os
import sys
import urllib.error
import urllib.request


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def seal(payloads):
    """An envelope chain of the payloads. Their keys must be strings, at every depth."""
    chain, previous = [], "0" * 64
    for payload in payloads:
        text = json.dumps(payload, sort_keys=True, separators=(",", ":"), allow_nan=False)
        chain.append({**payload, "prev_hash": previous, "chain_hash": sha256(previous + text)})
        previous = chain[-1]["chain_hash"]
    return chain


def measure(harness, accuracy):
    """One payload. Two harnesses are comparable if their contexts differ only in source."""
    return {
        "harness": harness,
        "context": {
            "schema": "crosscheck.context.v1",
            "machine": {
                "identity": sha256("synthetic machine"),
                "cpu": "Synthetic 8-core",
                "os": "Linux-synthetic",
            },
            # These three may have any members, or none.
            "runtimes": {"python": "3.11.7"},
            "input_hashes": {"images": sha256("synthetic images")},
            "parameters": {"batch": 32},
            "source": {"repository": f"synthetic/{harness}", "commit": sha256(harness)[:40]},
        },
        "results": [{"state": "MEASURED", "lane": "digits", "metrics": {"acc": accuracy}}],
    }


def post(url, document):
    """The server's answer. Any status but 200 ends the program, with the server's reason."""
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("CROSSCHECK_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    request = urllib.request.Request(url, json.dumps(document).encode(), headers)
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(f"{error.code}: {error.read().decode().strip()}")
    except urllib.error.URLError as error:
        sys.exit(f"cannot reach {url}: {error.reason}")


def main(server):
    ours = seal([{"note": "synthetic run started"}, measure("ours", 0.8549)])
    theirs = seal([measure("theirs", 0.8551)])

    verified = post(f"{server}/v1/verify?gate=1&expect={ours[-1]['chain_hash']}", ours)
    print("verified", verified["terminal"])

    receipt = post(f"{server}/v1/crosscheck?gate=1", {"a": ours, "b": theirs, "tolerance": 0.01})
    print(receipt["verdict"], receipt["dual_receipt"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1].rstrip("/"))
