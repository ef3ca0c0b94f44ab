from collections import OrderedDict, namedtuple

Size = namedtuple("Size", "height width")


def ranking(words: list[str]):
    return OrderedDict((w, len(w)) for w in sorted(words, reverse=True))


def tally(words: list[str]):
    counts = {}
    for w in words:
        counts[w] = counts.get(w, 0) + 1
    return counts


def size(w: int, h: int):
    return Size(w, h)
