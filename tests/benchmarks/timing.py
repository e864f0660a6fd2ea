"""What the benchmarks share."""

import time

import numpy as np

import bpsim


def problem(sizes, rows, activation="logsig"):
    random = np.random.default_rng(0)
    network = bpsim.Network.create(sizes, [activation] * (len(sizes) - 2) + ["logsig"], init="glorot")
    return network, random.uniform(-1, 1, (rows, sizes[0])), random.uniform(0.1, 0.9, (rows, sizes[-1]))


def repeats_per_second(contestants, seconds=0.2, rounds=3):
    """Each contestant is a function of a repeat count. They take turns, so that noise falls on all alike."""

    def timed(function, count):
        started = time.perf_counter()
        function(count)
        return time.perf_counter() - started

    counts = {}
    for name, function in contestants.items():
        function(1)
        count = 1
        while (taken := timed(function, count)) < seconds / 8:
            count *= 4
        counts[name] = max(1, round(count * seconds / taken))
    rates = [{name: n / timed(contestants[name], n) for name, n in counts.items()} for _ in range(rounds)]
    return {name: max(rate[name] for rate in rates) for name in counts}


def shape(sizes, rows):
    return f"{'-'.join(map(str, sizes))}, {rows}"


def print_row(*cells, header=False):
    text = [f"{cell:,.{0 if cell >= 10 else 1}f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(text) + " |" + ("\n" + "|---" * len(cells) + "|" if header else ""), flush=True)
