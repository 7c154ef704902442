"""Asks one running `casemill solve` for one answer after another."""

import json
import subprocess
from fractions import Fraction

COMMAND = ["casemill", "solve", "roy", "--format", "jsonl"]

with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as solver:

    def best_mean(values: list[int]) -> Fraction:
        assert solver.stdin and solver.stdout
        print(len(values), *values, file=solver.stdin, flush=True)
        return Fraction(json.loads(solver.stdout.readline())["exact"])

    print(best_mean([1, 5, 2]))
    print(best_mean([9, 1, 1]))
