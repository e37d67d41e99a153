#!/usr/bin/env bash
# Shows the scores on a corpus, and compares them with the figures in the docs. Run it with "make eval [CORPUS=DIR]".
set -euo pipefail

corpus=$1
if [ ! -f "$corpus/routing/score.py" ]; then
	echo "make eval: skipped, because there is no corpus in $corpus; name one with CORPUS=DIR"
	exit 0
fi
mkdir -p .cache
sh scripts/scores.sh "$corpus" | tee .cache/eval.txt

echo "== The figures in README.md and docs/figures.md"
EVAL_OUTPUT=$PWD/.cache/eval.txt go test -count=1 -run AgreeWithEval ./scripts/e2e/docs
