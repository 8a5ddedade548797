"""Runs commands in turn, checks that their outputs agree, and prints medians and ratios."""
import mmap
import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

PAGE = os.sysconf("SC_PAGE_SIZE")
WARM = os.environ.get("WARM") != "0"


@dataclass
class Entrant:
    name: str
    command: str  # for bash; it writes to "out", a file or a folder
    check: str = "cksum <out"  # prints what must agree
    peer: bool = False
    tree: bool = False  # several large processes live at once, so their memory is added up
    before: str = ":"
    fresh: int = 4  # GiB of memory that it may take, page cache included
    seconds: list[float] = field(default_factory=list)
    peak: float = 0  # MiB

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def shell(command: str) -> str:
    return subprocess.run(["bash", "-eo", "pipefail", "-c", command], check=True, stdout=subprocess.PIPE, text=True).stdout


def duckdb(sql: str) -> str:
    return f"duckdb -csv -noheader -c {shlex.quote(sql)}"


def resident(pid: int) -> float:
    """MiB, of a process and all below it."""
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * PAGE / 2**20
        below = [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]
    except OSError:
        return 0
    return own + sum(resident(int(child)) for child in below)


def touch_memory(gibibytes: int) -> None:
    """A virtual machine's host may take idle memory away. Whoever touches it next waits for it."""
    with mmap.mmap(-1, gibibytes << 30, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        for offset in range(0, len(memory), PAGE):
            memory[offset] = 1


def launch(entrant: Entrant) -> subprocess.Popen[bytes]:
    return subprocess.Popen(["time", "-f", "%M", "-o", "peak", "bash", "-eo", "pipefail", "-c", entrant.command])


def watch_memory(entrant: Entrant) -> None:
    """In a run of its own, since watching takes processor time."""
    shell(f"rm -rf out; {entrant.before}")
    process = launch(entrant)
    while process.poll() is None:
        entrant.peak = max(entrant.peak, resident(process.pid))
        time.sleep(0.01)


def run_once(entrant: Entrant) -> None:
    if entrant.tree and not entrant.seconds:
        watch_memory(entrant)
    shell(f"rm -rf out; {entrant.before}")
    if WARM:
        touch_memory(entrant.fresh)
    start = time.perf_counter()
    if launch(entrant).wait():
        raise SystemExit(f"failed: {entrant.command}")
    entrant.seconds.append(time.perf_counter() - start)
    entrant.peak = max(entrant.peak, int(Path("peak").read_text()) / 1024)


def race(title: str, rounds: int, entrants: list[Entrant]) -> list[float]:
    """Returns how many times as fast as the fastest peer each entrant is."""
    answers: dict[str, str] = {}
    checked: dict[tuple[str, str], str] = {}  # a check is slow, and the same bytes need only one
    for number in range(rounds):
        for entrant in entrants:
            run_once(entrant)
            if number == 0 and entrant.check:
                output = (entrant.check, shell("cksum <out") if Path("out").is_file() else entrant.name)
                if output not in checked:
                    checked[output] = shell(entrant.check)
                answers[entrant.name] = checked[output]
    shell("rm -rf out")
    if len(set(answers.values())) > 1 or "" in answers.values():
        raise SystemExit(f"{title}: the outputs differ: {answers}")

    best = min((entrant.median for entrant in entrants if entrant.peer), default=0)
    print(title)
    for each in entrants:
        ratio = f"{best / each.median:6.2f}x" if best and not each.peer else ""
        spread = f"({min(each.seconds):.2f}-{max(each.seconds):.2f})"
        print(f"  {each.name:28}{each.median:7.2f} s {spread:15}{each.peak:6.0f} MiB {ratio}", flush=True)
    return [best / entrant.median for entrant in entrants]
