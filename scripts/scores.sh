#!/bin/sh
# Scores the built binaries on the test sets in a corpus. eval.sh runs it.
set -eu

corpus=$1
export PYTHONDONTWRITEBYTECODE=1

# last_line runs a scorer and prints only its result, or all of its output if it fails.
last_line() {
	python3 "$@" >.cache/score || { cat .cache/score; exit 1; }
	tail -n 1 .cache/score
}

echo "== ds-route: real tasks, out of fold (model-labelled)"
go run ./cmd/ds-route/train -corpus "$corpus/routing" -eval

# The built hook has been trained on the corpus, so the corpus's scorer gets only tasks that it has not seen.
echo "== ds-route: the built hook on the held-out written tasks (model-labelled)"
python3 "$corpus/routing/score.py" cmd/ds-route/train/data/heldout.jsonl bin/ds-route hook

echo "== ds-compact: recorded runs (keep lines are model-labelled)"
python3 "$corpus/compact/score.py" --verbose --min-reduction 75 "$corpus/compact/cases" bin/ds-compact --

echo "== ds-compact: test and build output that agents really read"
python3 "$corpus/compact/real.py" --min-reduction 25 bin/ds-compact "$corpus/compact/real-runs.jsonl.xz"

echo "== ds-redact: generated samples on three seeds, then Go's source tree (model-labelled)"
for seed in 1 2 3; do
	last_line "$corpus/redact/score.py" --seed $seed --min-hidden 100 --max-changed 0 bin/ds-redact filter
done
python3 "$corpus/redact/score.py" --max-per-100k 16 --clean "$(go env GOROOT)/src" bin/ds-redact filter

echo "== ds-redact: kinds of miss and of false alarm from real sessions and other scanners (model-labelled)"
python3 scripts/redact_cases.py --min-right 38 "$corpus/faults/inputs/redact-cases.jsonl" bin/ds-redact filter

echo "== ds-stash: generated outputs on three seeds"
for seed in 1 2 3; do
	last_line "$corpus/stash/score.py" bin/ds-stash --seed $seed
done

echo "== ds-guard: the corpus's commands, then the held-out ones (model-labelled; they are only text)"
python3 "$corpus/guard/score.py" --max-undenied 0 --max-silent 2 --max-interrupted 2 \
	"$corpus/guard/commands.jsonl" bin/ds-guard hook
python3 "$corpus/guard/score.py" --max-undenied 0 --max-silent 4 --max-interrupted 4 \
	cmd/ds-guard/testdata/heldout.jsonl bin/ds-guard hook

echo "== ds-guard: kinds of miss and of needless stop from real sessions and other guards (model-labelled)"
python3 "$corpus/guard/score.py" --json "$corpus/faults/inputs/guard-cases.jsonl" bin/ds-guard hook >.cache/score
python3 - .cache/score <<'PYTHON'
import json, sys

FLOOR = 26
score = json.load(open(sys.argv[1]))
rows = sum(sum(verdicts.values()) for verdicts in score["table"].values())
right = rows - len(score["wrong"]) - score["review_denied"][0]
for case in score["wrong"]:
    print(f"{case['label']}, got {case['verdict']}: {case['command']}")
print(f"{right} of {rows} right; {score['summary']}")
if right < FLOOR:
    sys.exit(f"At least {FLOOR} must be right")
PYTHON

echo "== The whole bill: real sessions, priced as one model. Every saving is a replay."
home=$(mktemp -d) # The replays would otherwise follow the settings of whoever runs this.
trap 'rm -rf "$home"' EXIT
tar -xJf "$corpus/sessions/sample.tar.xz" -C "$home"
# The program is started by its name. Given a path, ds-stash would put that in every summary, and so save less in a deep checkout.
on_sample() {
	program=$PWD/$1
	shift
	(cd "$home" && env -i HOME="$home" PATH="${program%/*}" "${program##*/}" "$@" --as claude-opus-5-6 projects)
}
on_sample bin/ds-stats bill --no-advice --json >"$home/bill.json"
python3 "$corpus/sessions/reference.py" "$home/projects" >"$home/reference.json"
python3 - "$home/bill.json" "$home/reference.json" <<'PYTHON'
import json, sys

bill, reference = (json.load(open(path)) for path in sys.argv[1:])
main = bill["main"]
print(f"Main conversations: ${main['cost_usd']:.2f}; the corpus's own reader gives ${reference['cost_usd']:.2f}")
for ours, theirs in {"input": "input", "output": "output", "cache_read": "read", "cache_write": "write"}.items():
    if main["tokens"][ours] != reference["tokens"][theirs]:
        sys.exit(f"{ours} tokens: {main['tokens'][ours]}, and that reader counts {reference['tokens'][theirs]}")
if abs(main["cost_usd"] / reference["cost_usd"] - 1) > 0.005:
    sys.exit("The costs differ by more than 0.5%")
PYTHON
on_sample bin/ds-stats bill
route_on_sample() {
	on_sample "$1" replay | grep -E '^Would (move|escalate)|of the whole bill'
}
# This is the last commit at which ds-route judged a subagent by its task alone.
before=7b586c638b620ffbc96dc9890e3ae28105dc30da
if git --git-dir=.git cat-file -e $before 2>/dev/null; then
	echo "ds-route before escalation, built from commit $(printf %.7s $before)"
	mkdir "$home/before"
	git --git-dir=.git archive $before cmd/ds-route pkg | tar -x -C "$home/before"
	GOWORK=off go -C "$home/before/cmd/ds-route" build -trimpath -buildvcs=false -tags urfave_cli_no_docs -o "$PWD/.cache/ds-route-before" .
	route_on_sample .cache/ds-route-before
else
	echo "ds-route before escalation: skipped, because this copy lacks the git history to build it from"
fi
echo "ds-route with escalation off"
mkdir "$home/.downshift"
echo '{"route": {"escalate": false}}' >"$home/.downshift/config.json"
route_on_sample bin/ds-route
rm -r "$home/.downshift"
echo "ds-route (the sample hides most paths and commands, and every failed call, so it shows too few escalations)"
route_on_sample bin/ds-route
for tool in ds-compact ds-stash ds-cache; do
	echo "$tool"
	on_sample bin/$tool replay | grep 'of the whole bill'
done
on_sample bin/ds-cache replay --json >"$home/cache.json"
python3 - "$home/cache.json" "$home/reference.json" <<'PYTHON'
import json, sys

replay, reference = (json.load(open(path)) for path in sys.argv[1:])
ours = {f"{p['ttl']}, {p['pings']} pings": p["cost_usd"] for p in replay["policies"]}
worst = max(abs(ours[name] / cost - 1) for name, cost in reference["policies"].items())
plain, added = replay["plain_usd"], replay["pings_add_usd"]
print(f"Its {len(reference['policies'])} cache policies differ from the corpus's own reader by at most {worst:.2%}")
print(f"Of the main conversations on the five-minute cache, its decisions save {added['5m'] / plain['5m']:.1%}",
      f"and the one-hour cache alone {1 - plain['1h'] / plain['5m']:.1%}. On that one they add {added['1h'] / plain['1h']:.1%}")
if worst > 0.03 or added["5m"] / plain["5m"] < 0.14:
    sys.exit("The policies must agree within 3%, and the decisions must save 14%")
PYTHON
