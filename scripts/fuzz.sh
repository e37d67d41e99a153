#!/bin/sh
# Runs every fuzz target in turn. Run it with "make fuzz [FUZZTIME=5m] [RUN=PATTERN]". Go saves a finding under testdata/fuzz.
set -eu

# targets prints the folder and the name of each fuzz target.
targets() {
	grep -r --include='*_test.go' '^func Fuzz' cmd pkg | sed 's|/[^/]*:func \([A-Za-z0-9]*\).*| \1|'
}

targets | grep -e "${2:-.}" | while read -r dir target; do
	echo "== $dir $target"
	# Without -fuzzminimizetime, Go spends up to a minute on shrinking each input that only reaches new code.
	go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 1s "./$dir" </dev/null
done
