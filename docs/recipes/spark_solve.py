"""Answers many files with Spark, a task for each, and prints the answers in the order given.

    spark-submit spark_solve.py PROBLEM FILE...

Every executor needs `casemill` on its PATH, and the files under the same paths.
"""

import os
import shlex
import sys

from pyspark import SparkContext


def main(problem: str, files: list[str]) -> None:
    paths = [os.path.abspath(file) for file in files]
    # Only the paths go through the pipe. Spark would split the data itself in the middle of cases.
    solve = f"casemill solve {shlex.quote(problem)} --threads 1"
    script = f'while IFS= read -r path; do {solve} "$path" || exit; done'
    with SparkContext(appName="casemill") as spark:
        # Without checkCode, a bad file would just give fewer answers.
        answers = spark.parallelize(paths, len(paths)).pipe(
            shlex.join(["sh", "-c", script]),
            env={"PATH": os.environ["PATH"]},
            checkCode=True,
        )
        for answer in answers.collect():
            print(answer)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
