"""Whether `generate` does harm after random refactors, judged by executing the tools in Node.

    python -m benchmarks.refactors [--rounds N] [--seed FIRST] [--keep DIR]

Each round makes an app from its seed, applies one to four refactors, and runs `generate` with no
model; `oracle.py` states the property. A counterexample is cut down to the refactors that it needs,
and `--keep` saves its repository. It exits 1 if there is any.
"""

import argparse
import os
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from benchmarks.copies import bare_env
from benchmarks.refactors import oracle
from benchmarks.refactors.rounds import Page, Round, open_page, play


def judge(round_: Round, page: Page, keep: Path | None = None) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return play(round_, Path(folder), page)
        except Exception:
            traceback.print_exc(limit=-3)
            return {"all": oracle.CRASH}
        finally:
            if keep:
                shutil.copytree(folder, keep / str(round_.seed), dirs_exist_ok=True)


def minimal(round_: Round, violation: str, page: Page) -> Round:
    for smaller in round_.smaller():
        if smaller.steps and violation in judge(smaller, page).values():
            return minimal(smaller, violation, page)
    return round_


def run(seeds: range, page: Page, keep: Path | None) -> Counter[str]:
    totals: Counter[str] = Counter()
    for seed in seeds:
        verdicts = judge(Round.of(seed), page)
        totals.update(verdicts.values())
        violation = next((one for one in oracle.VIOLATIONS if one in verdicts.values()), None)
        if violation:
            round_ = minimal(Round.of(seed), violation, page)
            tools = [name for name, one in judge(round_, page, keep).items() if one == violation]
            print(f"{violation} ({', '.join(tools)}): {round_}", flush=True)
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="the first round's")
    parser.add_argument("--keep", type=Path, help="a folder for the counterexamples")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        env = bare_env(Path(home))
        os.environ.clear()
        os.environ.update(env)
        with open_page() as page:
            totals = run(range(options.seed, options.seed + options.rounds), page, options.keep)
    print(f"{options.rounds} rounds, {totals.total()} tools")
    sound = oracle.SAME, oracle.REPAIRED, oracle.REVIEWED, oracle.REPORTED
    for verdict in (*sound, *oracle.VIOLATIONS):
        print(f"{totals[verdict]:6} {verdict}")
    return int(any(totals[violation] for violation in oracle.VIOLATIONS))


if __name__ == "__main__":
    sys.exit(main())
