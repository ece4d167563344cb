"""Fuzzes the certificate reader: `python -m benchmarks.fuzz_reader [TRIALS [SEED]]`.

Each stored certificate, of both versions, is damaged so many times. A traceback, a crash or a hang
is printed with a file that shows it.
"""

import faulthandler
import json
import os
import resource
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from random import Random

from starke_symbolic.proof.kernel.encoding import encode
from tests.proof.fuzzing import Fuzzer, is_accepted
from tests.proof.stored import FIXTURES, checked, load

PATIENCE = 5
"""CPU seconds."""


def try_in_child(original, fuzzer, trials, random, folder):
    """The file `last.json` is the one at hand, so a crash leaves it behind."""
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, chain=True, all_threads=False)
    for _ in range(trials):
        damaged = fuzzer.damaged(original, random)
        (folder / "last.json").write_text(json.dumps(damaged))
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            is_accepted(damaged, original)
        except Exception:
            keep(folder, traceback.format_exc(limit=-3))


def keep(folder, cause):
    kept = (folder / "last.json").rename(folder / f"{len(list(folder.iterdir()))}.json")
    print(f"{kept}: {cause}", flush=True)


def main(trials=200, seed=0):
    stored = [load(path) for path in sorted(FIXTURES.glob("version*/**/*.json"))]
    stored += [json.loads(encode(checked(c).certificate)) for c in stored if c["version"] == 1]
    fuzzer, folder = Fuzzer(stored), Path(tempfile.mkdtemp())
    for number, original in enumerate(stored):
        if not (child := os.fork()):
            try_in_child(original, fuzzer, trials, Random(f"{seed} {number}"), folder)
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            keep(folder, "a hang" if status == -signal.SIGPROF else f"the status {status}")
    faults = len({path.name for path in folder.iterdir()} - {"last.json"})
    print(f"up to {trials * len(stored):,} files, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
