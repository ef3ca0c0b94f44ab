from collections import OrderedDict, defaultdict, namedtuple

Size = namedtuple("Size", "width height")


def ranking(words: list[str]):
    return OrderedDict((w, len(w)) for w in sorted(words))


def tally(words: list[str]):
    counts = defaultdict(int)
    for w in words:
        counts[w] += 1
    return counts


def size(w: int, h: int):
    return Size(w, h)
