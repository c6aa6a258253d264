"""A cap on a process's memory, as a cgroup of either version. Needs root."""

import os
from pathlib import Path
from typing import Self

CGROUPS = Path("/sys/fs/cgroup")


class MemoryCap:
    def __init__(self, limit_bytes: int) -> None:
        own = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
        if "memory" in own:
            parent = CGROUPS / "memory" / own["memory"].lstrip("/")
            self.settings = {"memory.limit_in_bytes": limit_bytes, "memory.memsw.limit_in_bytes": limit_bytes}
            self.events = "memory.oom_control"
        else:
            # In version 2 a group with processes cannot cap its children, so the nearest that can is used.
            here = CGROUPS / own[""].lstrip("/")
            groups = (group for group in (here, *here.parents) if group.is_relative_to(CGROUPS))
            able = [group for group in groups if "memory" in (group / "cgroup.subtree_control").read_text().split()]
            assert able, "no cgroup here may cap the memory of its children"
            parent = able[0]
            self.settings = {"memory.max": limit_bytes, "memory.swap.max": 0}
            self.events = "memory.events"
        self.group = parent / f"ledger-limits-{os.getpid()}"
        # Goes before a command, to run it under the cap.
        self.wrapper = ("sh", "-c", 'echo $$ >"$0" && exec "$@"', str(self.group / "cgroup.procs"))

    def __enter__(self) -> Self:
        self.group.mkdir()
        try:
            (memory, limit), (swap, swap_limit) = self.settings.items()
            (self.group / memory).write_text(str(limit))
            if (self.group / swap).exists():
                (self.group / swap).write_text(str(swap_limit))
        except OSError:
            self.group.rmdir()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.group.rmdir()

    def kills(self) -> int:
        """How many processes the kernel has killed for passing the cap."""
        return int(dict(line.split() for line in (self.group / self.events).read_text().splitlines())["oom_kill"])
