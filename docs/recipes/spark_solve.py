"""Answers many files with Spark, a task for each, and prints the answers in the order given.

    spark-submit spark_solve.py PROBLEM FILE...                 with `casemill solve`
    spark-submit spark_solve.py PROBLEM FILE... -- COMMAND...   with your own program

Every executor needs `casemill` on its PATH, and the files under the same paths.
"""

import os
import shlex
import sys

from pyspark import SparkContext

BUILT_IN = ("roy", "dima", "monkeys")

# RDD.pipe starts its command with an empty environment.
PASSED_ON = ("PATH", "TMPDIR", "HOME", "CC", "CFLAGS", "CXX", "CXXFLAGS")


def absolute(word: str) -> str:
    """An executor has a working folder of its own."""
    return os.path.abspath(word) if os.path.isfile(word) else word


def job(problem: str, command: list[str]) -> str:
    """The shell command that answers the file `$path`."""
    problem = shlex.quote(problem if problem in BUILT_IN else absolute(problem))
    if not command:
        return f'casemill solve {problem} --threads 1 "$path"'
    program = shlex.join([absolute(command[0]), *command[1:]])
    return f'casemill each {problem} --jobs 1 "$path" -- {program}'


def main(problem: str, words: list[str]) -> None:
    end = words.index("--") if "--" in words else len(words)
    paths = [os.path.abspath(file) for file in words[:end]]
    # Only the paths go through the pipe. Spark would split the data itself in the middle of cases.
    script = f"while IFS= read -r path; do {job(problem, words[end + 1 :])} || exit; done"
    with SparkContext(appName="casemill") as spark:
        # Without checkCode, a bad file would just give fewer answers.
        answers = spark.parallelize(paths, len(paths)).pipe(
            shlex.join(["sh", "-c", script]),
            env={name: os.environ[name] for name in PASSED_ON if name in os.environ},
            checkCode=True,
        )
        for answer in answers.collect():
            print(answer)


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[2] == "--":
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
