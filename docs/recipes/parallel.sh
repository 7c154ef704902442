#!/usr/bin/env bash
# Answers many files with GNU parallel, a job for each, and prints the answers in the order given.
#
#   parallel.sh PROBLEM FILE...
#
# GNU parallel takes further options from $PARALLEL, such as `--sshloginfile hosts`.
set -euo pipefail

problem=$1
shift
printf '%s\0' "$@" |
    parallel --null --no-run-if-empty --keep-order --halt now,fail=1 \
        casemill solve "$problem" --threads 1 -- {}
