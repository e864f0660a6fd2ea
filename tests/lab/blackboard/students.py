"""Simulated students, in plain Python. They see a key's givens, as a sheet shows them, and never its answers."""

import csv
import math

SLIP_WORDS = {
    "slope": "left out φ′",
    "error sign": "order of target and output",
    "update sign": "uphill",
    "updated": "already updated",
    "bias": "forgot the bias",
    "eta": "learning rate",
}
_PHI = {
    "logsig": lambda v: 1 / (1 + math.exp(-v)),
    "tansig": math.tanh,
    "purelin": lambda v: v,
    "relu": lambda v: max(0, v),
    "hardlim": lambda v: float(v >= 0),
}
_PRIME = {"logsig": lambda o: o * (1 - o), "tansig": lambda o: 1 - o**2, "relu": lambda o: float(o > 0)}


def slip_words(notation):
    return SLIP_WORDS | ({"bias": "subtract the threshold"} if notation == "zhou" else {})


def solve(entry, about, *slips, places=4, every_step=False, miscounted=None, figures=None):
    """The numbers in the sheet's order. With `every_step`, each product is rounded too, and used as rounded."""

    def rounded(value):
        return float(f"{value:.{figures}g}") if figures else round(value, places)

    def r(value):
        return rounded(value) if every_step else value

    weights, names, eta, bias = entry["weights"], entry["activations"], entry["eta"], int(about["bias"])
    last, frozen = len(weights) - 1, set(map(tuple, about["frozen"]))
    written, outputs, feeds, nets = [], [entry["inputs"]], [], []
    for layer, (matrix, name) in enumerate(zip(weights, names, strict=True)):
        feeds.append([1] * bias + outputs[-1] + entry["inputs"] * (about["direct"] and layer == last))
        start = bias * ("bias" in slips)
        sums = [sum(r(w * x) for w, x in zip(row[start:], feeds[-1][start:], strict=True)) for row in matrix]
        sums[0] += 0.137 * (miscounted == layer)
        sums = [-v if "negated" in slips else v for v in sums]
        nets.append(sums)
        side = -1 if "mirrored" in slips else 1
        total = sum(map(math.exp, sums))
        outputs.append([r(math.exp(v) / total if name == "softmax" else _PHI[name](side * v)) for v in sums])
        written += [number for pair in zip(sums, outputs[-1], strict=True) for number in pair]

    pairs = list(zip(entry["targets"], outputs[-1], strict=True))
    errors = [y - d if "error sign" in slips else d - y for d, y in pairs]
    factor, is_entropy = 2 if about["loss"] == "sum_squares" else 1, about["loss"] == "cross_entropy"
    if is_entropy:
        likelihoods = [y if d else 1 if names[-1] == "softmax" else 1 - y for d, y in pairs]
        written.append(-sum(r(math.log(p)) for p in likelihoods))
    elif names[-1] != "hardlim":
        written.append(factor * sum(r(e * e) for e in errors) / (1 if "half" in slips else 2))

    def slope(layer, j):
        is_one = "slope" in slips or names[layer] not in _PRIME or (is_entropy and layer == last)
        return 1 if is_one else r(_PRIME[names[layer]](nets[layer][j] if "of sum" in slips else outputs[layer + 1][j]))

    new, deltas = {}, [r(factor * e * slope(last, j)) for j, e in enumerate(errors)]
    rate = (1 if "eta" in slips else eta) * (-1 if "update sign" in slips else 1)
    for layer in range(last, -1, -1):
        written += [-d if about["notation"] in ("chain", "matrix") and names[-1] != "hardlim" else d for d in deltas]
        new[layer] = [
            [w + r(r(rate * d) * x) for w, x in zip(row, feeds[layer], strict=True)]
            for row, d in zip(weights[layer], deltas, strict=True)
        ]
        if layer:
            back = list(zip(new[layer] if "updated" in slips else weights[layer], deltas, strict=True))
            totals = [
                sum(r(d if "link" in slips else row[bias + j] * d) for row, d in back)
                for j in range(len(outputs[layer]))
            ]
            deltas = [r(slope(layer - 1, j) * total) for j, total in enumerate(totals)]
    if "change" in slips:
        new = {
            n: [[a - b for a, b in zip(*rows, strict=True)] for rows in zip(new[n], weights[n], strict=True)]
            for n in new
        }
    written += [
        -w if not i and about["notation"] == "zhou" else w
        for layer in range(last + 1)
        for j, row in enumerate(new[layer])
        for i, w in enumerate(row, 1 - bias)
        if (layer, j, i) not in frozen
    ]
    return [rounded(number) for number in written]


def write_table(path, header, rows, **dialect):
    with open(path, "w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path
