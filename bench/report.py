#!/usr/bin/env python3
"""Makes tables and a chart from the raw results of run.py.

Given a file, it writes report.md and chart.svg beside it. Given none, it rewrites the results in
docs/performance.md from every file in bench/results/.
"""

import argparse
import statistics
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import chart
from cases import COMPARISONS
from results import TITLES, Results, Row, peers_in

ROOT = Path(__file__).resolve().parents[1]
MARKER = "<!-- bench/report.py writes the rest of this page. -->\n"
LOSS = 1.05  # Samefold's time over a peer's, beyond which it is no longer a draw.


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *lines))


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def time_cell(row: Row, peer: str) -> str:
    time = row.time(peer)
    if time is None:
        return "-"
    cell = f"{time:,.0f}" if time >= 100 else f"{time:.1f}"
    return f"{cell} (disagrees)" if row.by_peer[peer].get("agrees") is False else cell


def known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def fifth_percentile(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[0] if values[1:] else values[0]


def summary(rows: list[Row]) -> str:
    def cells(title: str, peers: Sequence[str | None]) -> list[str]:
        pairs = [(row, peer) for row, peer in zip(rows, peers, strict=True) if peer]
        shares = known(row.share(peer) for row, peer in pairs)
        ratios = known(row.ratio(peer) for row, peer in pairs)
        if not shares:
            return []
        mean, speed = statistics.geometric_mean(shares), 1 / statistics.geometric_mean(ratios)
        return [title, str(len(shares)), percent(mean), percent(min(shares)), ratio(speed)]

    lines = [cells(TITLES[peer], [peer] * len(rows)) for peer in peers_in(rows)]
    lines.append(cells("Best peer on each case", [row.best_peer() for row in rows]))
    header = ["Share of the ceiling", "Cases", "Geometric mean", "Worst", "Samefold's speed-up"]
    return table(header, filter(None, lines))


def in_turns(rows: list[Row]) -> Iterator[str]:
    if shares := known(row.facts.get("share_in_turns") for row in rows):
        yield (
            "Against a plain read timed in turns with each case, Samefold's geometric mean is "
            f"{percent(statistics.geometric_mean(shares))} and its worst {percent(min(shares))}."
        )


def scratch(row: Row) -> str:
    return f"{row.facts['scratch'] / 2**20:.1f}" if row.facts else "-"


def comparison(rows: list[Row]) -> str:
    peers = peers_in(rows)
    return table(
        ["Microseconds", *(TITLES[peer] for peer in peers), "Of ceiling", "Scratch, MiB"],
        (
            [
                row.name,
                *(time_cell(row, peer) for peer in peers),
                percent(row.share()),
                scratch(row),
            ]
            for row in rows
        ),
    )


def duel(rows: list[Row], peer: str) -> str:
    return table(
        ["Microseconds", "Samefold", TITLES[peer], "Ratio"],
        (
            [row.name, time_cell(row, "samefold"), time_cell(row, peer), ratio(row.ratio(peer))]
            for row in rows
        ),
    )


def random_problems(results: Results) -> Iterator[str]:
    lines, slowest = [], []
    for suite, title in (("sweep", "Targeted"), ("sweep-other", "Other")):
        rows = [row for row in results.rows(suite) if row.share()]
        if shares := known(row.share() for row in rows):
            figures = statistics.median(shares), fifth_percentile(shares), min(shares)
            lines.append([title, str(len(rows)), *map(percent, figures)])
            slowest += sorted(rows, key=lambda row: row.share() or 0)[:3]
    yield table(["Share of the ceiling", "Cases", "Median", "5th percentile", "Worst"], lines)
    yield table(
        [f"The slowest of each, with seed {results.run['seed']}", "Of ceiling"],
        ([f"`{row.facts['line']}`", percent(row.share())] for row in slowest),
    )


def setting(results: Results) -> str:
    run = results.run
    versions = {record["peer"]: record["version"] for record in results.of_kind("peer")}
    absent = {record["peer"]: record["reason"] for record in results.of_kind("absent")}
    sentences = [
        f"Measured on {run['date']} on `{run['id']}`, which has {run['compute_units']} compute "
        f"units. The read ceiling was {results.ceiling / 1e9:,.1f} GB/s.",
        f"{'; '.join(f'{TITLES[p]}: {versions[p]}' for p in TITLES if p in versions)}.",
        *(f"{TITLES[peer]} did not take part: {reason}." for peer, reason in absent.items()),
    ]
    return "\n".join(sentences)


def losses(results: Results) -> str:
    found = [
        f"{row.name} ({value:.2f} times the time of {TITLES[peer]})"
        for row in results.rows(*COMPARISONS, "sizes", "examples")
        if (peer := row.best_peer()) and (value := row.ratio(peer)) and value > LOSS
    ]
    opening = f"Cases on which Samefold is more than {LOSS - 1:.0%} slower than the best peer"
    return f"{opening}: {', '.join(found) or 'none'}."


def sections(results: Results, chart_path: Path) -> Iterator[str]:
    """Also draws the chart, which the text expects beside itself."""
    device = results.run["device"]
    yield from (f"## {device}", setting(results), losses(results))
    if problems := results.problems():
        yield from ("### Failures", "\n".join(f"- {problem}" for problem in problems))
    if rows := results.rows("workloads"):
        chart_path.write_text(chart.draw(f"Share of the read ceiling on {device}", rows))
        yield from ("### Axis reductions", f"![Share of the read ceiling]({chart_path.name})")
        yield from (summary(rows), *in_turns(rows), comparison(rows))
    if rows := results.rows("fused", "scans", "groups"):
        yield from ("### Expressions, scans, selection, keys and segments", comparison(rows))
    if results.rows("sweep", "sweep-other"):
        yield from ("### Random problems", *random_problems(results))
    if rows := results.rows("sizes"):
        yield from ("### A flat f32 sum at each size", duel(rows, "cub"))
    if rows := results.rows("examples"):
        yield from ("### The examples", duel(rows, "plain"))


def write(raw: Path) -> int:
    """Gives an exit status, which is 1 if anything failed or disagreed."""
    results = Results(raw)
    text = "\n\n".join(sections(results, raw.with_name("chart.svg"))) + "\n"
    raw.with_name("report.md").write_text(text)
    print(text, end="")
    return int(bool(results.problems()))


def update_manual() -> None:
    page = ROOT / "docs" / "performance.md"
    runs = {raw.stem: Results(raw) for raw in sorted(ROOT.glob("bench/results/*.jsonl"))}
    parts = [page.read_text().partition(MARKER)[0] + MARKER.rstrip()]
    for name, results in sorted(runs.items(), key=lambda run: not run[1].run["gpu"]):
        parts += sections(results, page.with_name(f"performance_{name}.svg"))
    page.write_text("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", nargs="?", type=Path, help="a results.jsonl")
    if raw_path := parser.parse_args().raw:
        sys.exit(write(raw_path))
    update_manual()
