"""No check runs the benchmarks, so this one sees that they still load."""

import subprocess
import sys
from pathlib import Path


def test_the_benchmarks_name_themselves():
    command = [sys.executable, "-m", "bench", "unheard-of"]
    tests = Path(__file__).parents[1]
    refusal = subprocess.run(command, cwd=tests, capture_output=True, text=True, check=False)
    assert refusal.stderr.startswith("There is no benchmark unheard-of. Use launch, ")
