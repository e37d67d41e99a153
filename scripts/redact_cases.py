#!/usr/bin/env python3
"""Scores a redaction filter on templates of text that it must hide or keep.

Each row of CASES has a "template" and a "want". Its slots, such as {{hex:32}}, are filled at random, so no value is stored.
A row is right if at least 95% of its fillings are: for "keep" the text is unchanged, and for "hide" the value is gone and
the text around it is unchanged.
"""
import argparse
import json
import random
import re
import string
import subprocess
import sys
import tempfile
import uuid

FILLINGS = 40
MAX_WRONG = 2
DIVIDER = "\n\n\n* * * next sample * * *\n\n\n"
SLOT = re.compile(r"\{\{(\w+)(?::(\d+))?\}\}")
ALNUM = string.ascii_letters + string.digits
ALPHABETS = {"hex": "0123456789abcdef", "alnum": ALNUM, "manager": ALNUM + "!@#$%^&*"}
WORDS = """anchor autumn basket bridge candle canyon copper donkey engine falcon forest garden glacier harbor island jacket
kitten lantern maple meadow napkin orbit oyster passion planet rabbit ribbon salmon tiger tunnel velvet walnut winter""".split()


def draw(rng, kind, size):
    if kind == "uuid":
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))
    if kind == "human":
        return f"{rng.choice(WORDS).title()}{rng.randrange(1970, 2030)}!"
    if kind == "phrase":
        return " ".join(rng.sample(WORDS, int(size)))
    return "".join(rng.choices(ALPHABETS[kind], k=int(size)))


def is_right(row, text, output):
    if row["want"] == "keep":
        return output == text
    around = SLOT.split(row["template"])[::3]
    return re.fullmatch(r"\[REDACTED-[A-Z]+-[0-9a-f]+\]".join(map(re.escape, around)), output) is not None


def count_wrong(row, rng, command, home):
    texts = [SLOT.sub(lambda slot: draw(rng, *slot.groups()), row["template"]) for _ in range(FILLINGS)]
    result = subprocess.run(command, input=DIVIDER.join(texts).encode(), stdout=subprocess.PIPE, env={"HOME": home}, check=True)
    outputs = result.stdout.decode().split(DIVIDER)
    if len(outputs) != len(texts):
        return FILLINGS
    return sum(not is_right(row, text, output) for text, output in zip(texts, outputs))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--min-right", type=int, default=0, help="exit 1 if fewer rows are right")
    parser.add_argument("cases", metavar="CASES")
    parser.add_argument("command", nargs="+", help="the path of the filter, and its arguments")
    args = parser.parse_args()
    with open(args.cases, encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    rng = random.Random(args.seed)
    right = 0
    with tempfile.TemporaryDirectory() as home:
        for row in rows:
            wrong = count_wrong(row, rng, args.command, home)
            right += wrong <= MAX_WRONG
            if wrong:
                print(f"{wrong} of {FILLINGS} wrong: {row['want']} {row['template']!r}")
    print(f"{right} of {len(rows)} rows right")
    sys.exit(right < args.min_right)


if __name__ == "__main__":
    main()
