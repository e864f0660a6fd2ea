"""Seconds to read a CSV file, guess its columns and build the table."""

import tempfile
import time
from pathlib import Path

import numpy as np

from bpsim.data.reading import build_table, guess_columns, read_file
from tests.benchmarks.timing import print_row


def seconds(path):
    started = time.perf_counter()
    grid = read_file(path)
    build_table(grid, guess_columns(grid)).check()
    return time.perf_counter() - started


def table(rows, messy=False):
    random = np.random.default_rng(0)
    cells = [[f"{value:.6f}" for value in row] for row in random.normal(size=(10_000, 20)).tolist()]
    for number, row in enumerate(cells if messy else ()):
        row[number % 20] = "?" if number % 7 == 0 else row[number % 20]
        row[-1] = ("low", "middle", "high")[number % 3]
    header = ",".join(f"x{number}" for number in range(20))
    return header + "\n" + "".join(",".join(row) + "\n" for row in cells) * (rows // 10_000)


def main():
    usual = table(100_000)
    cases = {
        "100,000 × 20": usual,
        "400,000 × 20": table(400_000),
        "100,000 × 20, with gaps and labels": table(100_000, messy=True),
        "100,000 × 20, decimal commas": usual.replace(",", ";").replace(".", ","),
        "100,000 × 20, aligned by spaces": usual.replace(",", "   "),
    }
    print_row("File", "Seconds", header=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, text in cases.items():
            path.write_text(text)
            print_row(name, f"{min(seconds(path) for _ in range(2)):.2f}")


if __name__ == "__main__":
    main()
