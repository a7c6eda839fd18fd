"""The raw results of one run: JSON lines, each with a "record" field that gives its kind.

run      the device and the date
peer     a peer's version
absent   why a peer did not take part
ceiling  one measurement of the read ceiling
time     a peer on a case; Samefold's also have the bytes, the scratch and a digest of the results
failure  an error, for one case or for a whole process

Records that run.py copied from an earlier run have a "from" field, which is that run's date.
"""

import json
import re
from pathlib import Path
from typing import Any

from cases import select
from peers import PEERS

Record = dict[str, Any]
TITLES = {peer: entry.title for peer, entry in PEERS.items()} | {"plain": "Plain kernel"}


def read_records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def plain_name(run: Record) -> str:
    """The device's name, without PoCL's prefix of its driver and target, trade marks or figures."""
    extras = r"^([a-z0-9_]+-)+|\((R|TM)\)| Processor| (\d+GB\b|@).*"
    name = re.sub(extras, "", run["device"]).strip()
    return name if run["gpu"] else f"{name}, {run['compute_units']} cores"


class Results:
    def __init__(self, path: Path) -> None:
        self.records = read_records(path)
        self.run = self.of_kind("run")[0]
        self.device = plain_name(self.run)
        self.versions: dict[str, str] = {
            record["peer"]: record["version"] for record in self.of_kind("peer")
        }
        # The highest, so that no share is flattered by a slow measurement of it.
        self.ceiling: float = max(
            (record["bytes_per_second"] for record in self.of_kind("ceiling")), default=0
        )
        self.times = {
            (time["case"], time["suite"], time["peer"]): time for time in self.of_kind("time")
        }
        self.places = {
            (case.suite, case.name): place for place, case in enumerate(select(["*"], cpu=False))
        }

    def of_kind(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["record"] == kind]

    def others(self, peers: set[str]) -> list[Record]:
        """The records of the libraries that are neither Samefold nor `peers`, for a later run."""
        wanted = {peer for peer, entry in PEERS.items() if not entry.is_samefold} - peers
        return [
            {"from": self.run["date"]} | record
            for record in self.records
            if record.get("peer") in wanted
        ]

    def rows(self, *suites: str) -> list["Row"]:
        """The suites' cases that were timed or that failed, in their usual order."""
        keys = dict.fromkeys(
            (record["suite"], record["case"])
            for record in self.records
            if record.get("suite") in suites
        )
        ordered = sorted(keys, key=lambda key: self.places.get(key, 0))
        return [Row(self, suite, name) for suite, name in ordered]

    def problems(self) -> list[str]:
        """Failures, and results that are not what they should be."""
        found = [
            f"{record['peer']} failed on {record.get('case', 'its share')}: "
            + " ".join(record["error"].split())[:200]
            for record in self.of_kind("failure")
        ]
        for (name, suite, peer), time in self.times.items():
            first = self.times.get((name, suite, "samefold"), time)
            if time.get("agrees") is False:
                found.append(f"{peer} disagrees with Samefold on {suite}/{name}")
            if time.get("same_bits") is False:
                found.append(f"{peer} differs from the general schedule on {suite}/{name}")
            if "digest" in time and time["digest"] != first["digest"]:
                found.append(f"{peer} gives other bits than samefold on {suite}/{name}")
        return found


class Row:
    """One case, across the peers."""

    def __init__(self, results: Results, suite: str, name: str) -> None:
        self.name, self.ceiling = name, results.ceiling
        self.by_peer = {
            peer: results.times[name, suite, peer]
            for peer in TITLES
            if (name, suite, peer) in results.times
        }
        self.facts = self.by_peer.get("samefold", {})

    def time(self, peer: str = "samefold") -> float | None:
        """In microseconds."""
        return float(self.by_peer[peer]["median_us"]) if peer in self.by_peer else None

    def share(self, peer: str = "samefold") -> float | None:
        """Of the ceiling."""
        time = self.time(peer)
        if not time or "bytes" not in self.facts:
            return None
        return float(self.facts["bytes"] / (time * 1e-6) / self.ceiling)

    def share_in_turns(self, peer: str = "samefold") -> float | None:
        """Of a plain read that was timed in turns with the peer."""
        share: float | None = self.by_peer.get(peer, {}).get("share_in_turns")
        return share

    def best_peer(self) -> str | None:
        others = [peer for peer in self.by_peer if not peer.startswith("samefold")]
        return min(others, key=lambda peer: self.by_peer[peer]["median_us"], default=None)

    def ratio(self, peer: str | None) -> float | None:
        """Samefold's time over the peer's."""
        ours, theirs = self.time(), self.time(peer) if peer else None
        return ours / theirs if ours and theirs else None


def peers_in(rows: list[Row]) -> list[str]:
    return [peer for peer in TITLES if any(peer in row.by_peer for row in rows)]
