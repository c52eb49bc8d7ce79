"""The rewrite score as docs/internals/similarity.md words it, with sets and loops. Texts are lists of words."""

from collections import Counter, defaultdict
from itertools import accumulate, combinations, pairwise

LOOKS = str.maketrans("\u0430\u0435\u0456\u043e\u0440\u0455", "aeiops")


def weight(word):
    return 0.5 if "\u4e00" <= word[0] <= "\u9fff" else 1


def size(words):
    return sum(map(weight, words))


def close_pairs(text):
    places = [(i, k) for i in range(len(text)) for k in range(i + 1, min(i + 5, len(text)))]
    looks = {(i, k): (text[i].translate(LOOKS), text[k].translate(LOOKS)) for i, k in places}
    counts = Counter(looks.values())
    return {place: pair for place, pair in looks.items() if counts[pair] <= 16}


def bridges(text, other):
    """As (i, k, j), where words i and k of the text are words j and j + 1 of the other."""
    neighbours = [(j, pair) for (j, m), pair in close_pairs(other).items() if m == j + 1]
    shared = [at for at, word in enumerate(text) if word in other]
    found = {
        (i, k, j)
        for i, k in pairwise(shared)
        for j, pair in neighbours
        if 4 <= k - i - 1 <= 12 and pair == (text[i].translate(LOOKS), text[k].translate(LOOKS))
    }
    needed = 0.08 * len(other)
    is_junked = len({j for _, _, j in found}) >= needed and len(text) >= len(other) + 4 * needed
    return found if is_junked else set()


def links_in_passages(a, b):
    """Each link as its two ends, and each end as its place in `a` and in `b`."""
    in_b = defaultdict(list)
    for place, pair in close_pairs(b).items():
        in_b[pair].append(place)
    links = [((i, j), (k, m)) for (i, k), pair in close_pairs(a).items() for j, m in in_b[pair]]
    links += [((i, j), (k, j + 1)) for i, k, j in bridges(a, b)]
    links += [((j, i), (j + 1, k)) for i, k, j in bridges(b, a)]
    passages = {end: {end} for link in links for end in link}
    for first, second in links:
        small, large = sorted((passages[first], passages[second]), key=len)
        if small is not large:
            large |= small
            passages.update(dict.fromkeys(small, large))
    distinct = {id(passage): passage for passage in passages.values()}
    sizes = {key: size({a[i].translate(LOOKS) for i, _ in passage}) for key, passage in distinct.items()}
    return [link for link in links if sizes[id(passages[link[0]])] >= 5]


def verbatim(text, other):
    joined = f" {' '.join(other)} "
    totals = [0, *accumulate(map(weight, text))]
    runs = (range(i, k) for i, k in combinations(range(len(totals)), 2) if 12 <= totals[k] - totals[i] < 13)
    return {at for run in runs if f" {' '.join(text[run.start : run.stop])} " in joined for at in run}


def is_plain(word):
    return not set(word) & set("0123456789_")


def one_side(text, other, links):
    """The aligned words, the words that are not verbatim, the new words and the insertions."""
    copied = verbatim(text, other)
    aligned = {i for link in links for i, _ in link} - copied
    inside = {word for (i, _), (k, _) in links for word in text[i : k + 1]}
    parted = {
        (text[i].translate(LOOKS), text[k].translate(LOOKS))
        for (i, j), (k, m) in links
        if m == j + 1 and k > i + 1 and set(text[i + 1 : k]).isdisjoint(other) and is_plain(text[i] + text[k])
    }
    rest = size(word for at, word in enumerate(text) if at not in copied)
    return size(text[at] for at in aligned), rest, size(filter(is_plain, inside - set(other))), len(parted)


def measure(a, b):
    links = links_in_passages(a, b)
    swapped = [(first[::-1], second[::-1]) for first, second in links]
    aligned, rest, new_words, insertions = zip(one_side(a, b, links), one_side(b, a, swapped), strict=True)
    shorter = min(size(a), size(b))
    return {
        "score": 2 * min(aligned) / max(1, sum(rest)),
        "coverage": min(aligned) / max(1, shorter),
        "new_words": max(new_words),
        "insertions": max(insertions),
        "shorter": shorter,
    }
