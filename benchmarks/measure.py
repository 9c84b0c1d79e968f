"""The wall time, CPU time and peak memory of a command and all that it starts. Linux only."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
TIME_LIMIT = 1800  # seconds


@dataclass
class Run:
    wall: float = 0
    cpu: float = 0
    memory: int = 0
    """Peak bytes, where they were sampled."""
    status: int = 0
    last_error: str = ""

    def failure(self) -> str:
        return f"failed (exit {self.status}) {self.last_error}".strip()


def unwind_on_termination() -> None:
    """Make `kill` and a closed terminal act as Ctrl-C does, so that no crawler or server is left running."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def time_command(command: Sequence[str], folder: Path) -> Run:
    """Run a command with nothing watching it."""
    with running(command, folder, {}) as (_, run):
        pass
    return run


def watch_command(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> Run:
    """Run a command and sample its memory, which takes up to 5% of a core."""
    with running(command, folder, variables) as (pid, run):
        # WNOWAIT leaves the ended process for `running` to collect. Its time limit ends this loop.
        while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            started = time.thread_time()
            run.memory = max(run.memory, group_memory(pid))
            # The kernel walks the page tables for each sample, so big processes are sampled less often.
            time.sleep(max(0.01, 20 * (time.thread_time() - started)))
    return run


@contextmanager
def running(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> Iterator[tuple[int, Run]]:
    """Start a command as its own process group. On leaving, wait for it and fill in the times."""
    # Adopt the workers that a tool leaves behind, or their CPU time would not be counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    run = Run()
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**inherited, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            process_group=0,
        )
        limit = threading.Timer(TIME_LIMIT, kill_group, [process.pid])
        limit.start()
        try:
            yield process.pid, run
            _, status, usage = os.wait4(process.pid, 0)
            run.wall = time.perf_counter() - started
            run.cpu = usage.ru_utime + usage.ru_stime
            run.status = process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            limit.cancel()
            run.cpu += end_group(process.pid)
        errors.seek(0)
        run.last_error = errors.read().strip().rpartition("\n")[2]


def kill_group(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def end_group(group: int) -> float:
    """Stop what is left of a process group, and return the CPU time that it had used."""
    kill_group(group)
    cpu = 0.0
    with suppress(ChildProcessError):
        for _ in group_members(group):
            usage = os.wait4(-group, 0)[2]
            cpu += usage.ru_utime + usage.ru_stime
    return cpu


def group_members(group: int) -> list[int]:
    members = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getpgid(int(entry.name)) == group:
                members.append(int(entry.name))
    return members


def group_memory(group: int) -> int:
    """Proportional set size in bytes: unlike a sum of RSS, it counts a shared page once."""
    total = 0
    for pid in group_members(group):
        with suppress(OSError, IndexError):  # it ended meanwhile
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            total += 1024 * int(rollup.split("\nPss:")[1].split()[0])
    return total
