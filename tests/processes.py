"""sitegraph as a process of its own, for what only a process can show: signals, limits, start-up."""

import subprocess
import sys
import time


def start(*arguments, **settings):
    command = [sys.executable, "-m", "sitegraph", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, start_new_session=True, **pipes | settings)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)
