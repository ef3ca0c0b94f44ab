"""BM25 in standard-library Python. It prints a self_hash chain of one receipt.

Usage: python3 evidence/bm25.py DATA CONTEXT

DATA holds corpus.json, queries.json and qrels.json. The run takes k1, b, top_k and variant from
the context's parameters, and refuses data that is not what the context names.
"""

import hashlib
import json
import math
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

# The weight of a term that n of N documents have.
IDF = {
    "natural": lambda N, n: math.log(1 + (N - n + 0.5) / (n + 0.5)),
    "matched": lambda N, n: max(math.log((N - n + 0.5) / (n + 0.5)), 1e-6),
}


def digest(value, ensure_ascii):
    text = json.dumps(
        value, sort_keys=True, separators=(",", ":"), ensure_ascii=ensure_ascii, allow_nan=False
    )
    return hashlib.sha256(text.encode()).hexdigest()


def tokens(text):
    return re.findall(r"[^\W_]+", text.lower())


def rankings(corpus, queries, k1, b, idf):
    """For each query, the documents that share a term with it: best first, and ties by id."""
    postings, length = defaultdict(dict), {}
    for doc, text in corpus.items():
        words = tokens(text)
        length[doc] = len(words)
        for term, count in Counter(words).items():
            postings[term][doc] = count
    average = sum(length.values()) / len(corpus)
    for query, text in queries.items():
        scores = defaultdict(float)
        for term in tokens(text):
            weight = idf(len(corpus), len(postings[term]))
            for doc, count in postings[term].items():
                norm = k1 * (1 - b + b * length[doc] / average)
                scores[doc] += weight * count * (k1 + 1) / (count + norm)
        yield query, sorted(scores, key=lambda doc: (-scores[doc], doc))


def dcg(grades):
    return sum((2**grade - 1) / math.log2(rank + 2) for rank, grade in enumerate(grades))


def evaluate(ranking, judged, k):
    found = [judged.get(doc, 0) for doc in ranking[:k]]
    relevant = sorted((grade for grade in judged.values() if grade > 0), reverse=True)
    return {
        f"ndcg@{k}": dcg(found) / dcg(relevant[:k]),
        f"recall@{k}": sum(grade > 0 for grade in found) / len(relevant),
    }


def measure(corpus, queries, qrels, parameters):
    k, idf = parameters["top_k"], IDF[parameters["variant"]]
    scores = {}
    for query, ranking in rankings(corpus, queries, parameters["k1"], parameters["b"], idf):
        if not any(grade > 0 for grade in qrels.get(query, {}).values()):
            sys.exit(f"query {query} has no relevant document")
        scores[query] = evaluate(ranking, qrels[query], k)
    return {
        "state": "MEASURED",
        "lane": "bm25",
        "k": k,
        "aggregate": {
            name: math.fsum(row[name] for row in scores.values()) / len(scores)
            for name in (f"ndcg@{k}", f"recall@{k}")
        },
        "per_query": {
            query: {name: round(value, 6) for name, value in row.items()}
            for query, row in scores.items()
        },
    }


def main(folder, context_file):
    context, data = json.loads(Path(context_file).read_bytes()), {}
    for name in ("corpus", "queries", "qrels"):
        data[name] = json.loads(Path(folder, f"{name}.json").read_bytes())
        if digest(data[name], ensure_ascii=True) != context["input_hashes"][name]:
            sys.exit(f"{name}.json is not the file that the context names")
    receipt = {
        "prev_hash": "0" * 64,
        "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "signature": "UNSIGNED_HONEST",
        "run": {
            "harness": "evidence/bm25.py",
            "context": context,
            "result": measure(**data, parameters=context["parameters"]),
        },
    }
    print(json.dumps([{**receipt, "self_hash": digest(receipt, ensure_ascii=False)}], indent=2))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
