"""Runs the command line, as a user would."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
STEADYHAND = [sys.executable, "-m", "steadyhand_lab"]


def steadyhand(*words, **options):
    command = [*STEADYHAND, *map(str, words)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False, **options)


def answer(*words, **options):
    """What a command that succeeds prints under --json."""
    done = steadyhand(*words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
