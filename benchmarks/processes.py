"""The time and memory of a whole `starke` command."""

import json
import subprocess
import sys

# A child starts with its parent's peak memory, so a small process stands between the two.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:])
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def starke(*arguments):
    """The seconds, the peak MiB of any one process, and the JSON answer, or {} for none."""
    command = [sys.executable, "-m", "starke_symbolic", *map(str, arguments), "--json"]
    output = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command], text=True)
    *answer, measures = output.splitlines()
    seconds, peak = measures.split()
    return float(seconds), int(peak) // 1024, json.loads("".join(answer) or "{}")
