"""`meter.py RESULT COMMAND...` runs a command and writes its seconds, CPU seconds and peak MB.

A process's peak memory starts at its parent's, so this parent imports next to nothing.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

result, *command = sys.argv[1:]
started = time.perf_counter()
subprocess.run(command, check=True)
seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
Path(result).write_text(json.dumps([seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6]))
