#!/usr/bin/env python3
"""Makes tables and a chart from the raw results of run.py.

Given a file, it writes report.md and chart.svg beside it. Given none, it rewrites the results in
docs/performance.md, their charts and the README's headline, from the files in bench/results/.
"""

import argparse
import statistics
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import chart
import job_board
import sweep
from cases import COMPARISONS
from results import TITLES, Results, Row, peers_in, read_records

ROOT = Path(__file__).resolve().parents[1]
MARKER = "<!-- bench/report.py writes the rest of this page. -->\n"
HEADLINE_START = "<!-- bench/report.py writes these figures. -->\n"
HEADLINE_END = "<!-- End of the figures. -->\n"
SWEEPS = {"sweep": "Ordinary problems", "sweep-other": "Classes known to be slow"}
HEADLINE_PEERS = ("torch", "jax", "cupy", "numpy")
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


def paragraph(sentences: Iterable[str]) -> str:
    return textwrap.fill(" ".join(sentences), 100, break_long_words=False, break_on_hyphens=False)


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
    if shares := known(row.share_in_turns() for row in rows):
        sentences = [
            "Against a plain read timed in turns with each case, Samefold's geometric mean is "
            f"{percent(statistics.geometric_mean(shares))} and its worst {percent(min(shares))}."
        ]
        peers = [peer for peer in TITLES if known(row.share_in_turns(peer) for row in rows)]
        for peer in peers[1:]:
            worst, name = max(
                (theirs / ours, row.name)
                for row in rows
                if (ours := row.share_in_turns()) and (theirs := row.share_in_turns(peer))
            )
            sentences.append(
                f"By that measure it takes at most {worst:.2f} times the time of {TITLES[peer]}, "
                f"on {name}."
            )
        yield paragraph(sentences)
        yield table(
            ["Share of the read, in turns", *(TITLES[peer] for peer in peers)],
            ([row.name, *(percent(row.share_in_turns(peer)) for peer in peers)] for row in rows),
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


def seed_note(results: Results) -> str:
    seed = results.run["seed"]
    caveat = ", which the planner was tuned on; other seeds can have a slower tail"
    return f"The problems are those of seed {seed}{caveat if seed == sweep.SEED else ''}."


def random_problems(results: Results) -> Iterator[str]:
    yield seed_note(results)
    taken_in_turns = known(row.share_in_turns() for row in results.rows(*SWEEPS))
    share: Callable[[Row], float | None] = Row.share_in_turns if taken_in_turns else Row.share
    heading, column = (
        ("Share of the read, in turns", "Of the read")
        if taken_in_turns
        else ("Share of the ceiling", "Of ceiling")
    )
    lines, slowest = [], []
    for suite, title in SWEEPS.items():
        rows = [row for row in results.rows(suite) if share(row)]
        if shares := known(map(share, rows)):
            figures = statistics.median(shares), fifth_percentile(shares), min(shares)
            lines.append([title, str(len(rows)), *map(percent, figures)])
            slowest += sorted(rows, key=lambda row: share(row) or 0)[:3]
    yield table([heading, "Cases", "Median", "5th percentile", "Worst"], lines)
    yield table(
        ["The three slowest of each", column],
        ([f"`{row.facts['line']}`", percent(share(row))] for row in slowest),
    )


def reuse_note(results: Results) -> Iterator[str]:
    copied = {record["peer"]: record["from"] for record in results.records if "from" in record}
    for date in sorted(set(copied.values())):
        titles = "; ".join(TITLES[peer] for peer in TITLES if copied.get(peer) == date)
        yield f"These libraries' times are from an earlier run, on {date}: {titles}."


def setting(results: Results) -> Iterator[str]:
    run, versions = results.run, results.versions
    absent = {record["peer"]: record["reason"] for record in results.of_kind("absent")}
    yield paragraph(
        [
            f"Measured on {run['date']}, on the device that its driver calls `{run['device']}`,",
            f"with {run['compute_units']} compute units.",
            f"The read ceiling was {results.ceiling / 1e9:,.1f} GB/s.",
            *reuse_note(results),
            *(f"{TITLES[peer]} did not take part: {reason}." for peer, reason in absent.items()),
        ]
    )
    yield table(["Library", "Version"], ([TITLES[p], versions[p]] for p in TITLES if p in versions))


def losses(results: Results) -> str:
    found = [
        f"{row.name} ({value:.2f} times the time of {TITLES[peer]})"
        for row in results.rows(*COMPARISONS, "sizes", "examples")
        if (peer := row.best_peer()) and (value := row.ratio(peer)) and value > LOSS
    ]
    opening = f"Cases on which Samefold is more than {LOSS - 1:.0%} slower than the best peer"
    return f"{opening}: {', '.join(found) or 'none'}."


def draw_chart(results: Results) -> str:
    rows = results.rows("workloads")
    legend = {peer: TITLES[peer] for peer in peers_in(rows)}
    shares = {
        row.name: {peer: share for peer in legend if (share := row.share(peer))} for row in rows
    }
    return chart.draw(f"Share of the read ceiling: {results.device}", legend, shares)


def sections(results: Results, chart_name: str) -> Iterator[str]:
    yield from (f"## {results.device}", *setting(results), losses(results))
    if problems := results.problems():
        yield from ("### Failures", "\n".join(f"- {problem}" for problem in problems))
    if rows := results.rows("workloads"):
        yield from ("### Axis reductions", f"![Share of the read ceiling]({chart_name})")
        yield from (summary(rows), *in_turns(rows), comparison(rows))
    if rows := results.rows("fused", "scans", "groups"):
        yield from ("### Expressions, scans, selection, keys and segments", comparison(rows))
    if results.rows(*SWEEPS):
        yield from ("### Random problems", *random_problems(results))
    if rows := results.rows("sizes"):
        yield from ("### A flat f32 sum at each size", duel(rows, "cub"))
    if rows := results.rows("examples"):
        yield from ("### The examples", duel(rows, "plain"))


def costs(raw: Path) -> Iterator[str]:
    """What costs.py recorded, if it has run on this device."""
    for record in read_records(raw) if raw.exists() else ():
        yield f"### {record['title']}"
        yield (
            f"Measured on {record['date']} with Samefold {record['version']}, "
            f"and {record['cores']} host cores."
        )
        yield "\n".join(["```console", f"$ {record['command']}", *record["lines"], "```"])


def scoreboard(runs: Iterable[Results]) -> str:
    """Each device's axis reductions, beside the best-known libraries that ran them."""

    def mean_share(rows: list[Row], peer: str) -> str:
        shares = known(row.share(peer) for row in rows)
        count = f" (on {len(shares)} of them)" if len(shares) < len(rows) else ""
        return percent(statistics.geometric_mean(shares)) + count

    def cells(results: Results) -> list[str]:
        rows = results.rows("workloads")
        peers = [peer for peer in HEADLINE_PEERS if peer in peers_in(rows)]
        return [
            results.device,
            results.versions["samefold"].split()[0],
            mean_share(rows, "samefold"),
            percent(min(known(row.share() for row in rows))),
            ", ".join(f"{TITLES[peer]} {mean_share(rows, peer)}" for peer in peers),
        ]

    header = ["Device", "Release", "Geometric mean", "Worst", "Others' geometric means"]
    return table(header, map(cells, runs))


def sweep_headline(results: Results) -> Iterator[str]:
    usual, slow = (known(row.share() for row in results.rows(suite)) for suite in SWEEPS)
    if usual and slow:
        every = usual + slow
        yield (
            f"Over {len(every)} random shapes, views and types on the {results.device}, the median "
            f"is {percent(statistics.median(every))}, one in twenty is below "
            f"{percent(fifth_percentile(every))}, and the worst is {percent(min(every))}. That "
            f"includes {len(slow)} from the classes known to be slow, such as logsumexp of "
            "integers."
        )
        yield seed_note(results)


def headline(runs: Sequence[Results], jobs: str) -> str:
    notes = [note for run in runs for note in (*reuse_note(run), *sweep_headline(run))]
    return f"\n{scoreboard(runs)}\n\n{paragraph(notes)}\n\n{paragraph([jobs])}\n\n"


def write(raw: Path) -> int:
    """Gives an exit status, which is 1 if anything failed or disagreed."""
    results = Results(raw)
    text = "\n\n".join(sections(results, "chart.svg")) + "\n"
    raw.with_name("report.md").write_text(text)
    if results.rows("workloads"):
        raw.with_name("chart.svg").write_text(draw_chart(results))
    print(text, end="")
    return int(bool(results.problems()))


def manual() -> dict[Path, str]:
    """What each file with generated figures should hold."""
    page, readme = ROOT / "docs" / "performance.md", ROOT / "README.md"
    runs = [(raw, Results(raw)) for raw in sorted(ROOT.glob("bench/results/*.jsonl"))]
    runs.sort(key=lambda run: -run[1].ceiling)

    files = {}
    parts = [page.read_text().partition(MARKER)[0] + MARKER.rstrip()]
    for raw, results in runs:
        chart_path = page.with_name(f"performance_{raw.stem}.svg")
        files[chart_path] = draw_chart(results)
        parts += sections(results, chart_path.name)
        parts += costs(raw.parent / "costs" / raw.name)
    files[page] = "\n\n".join(parts) + "\n"

    raw, fastest = runs[0]
    board = job_board.read(raw.parent / "jobs" / f"{raw.stem}.md")
    files[page.with_name(f"jobs_{raw.stem}.svg")] = job_board.draw(board, fastest.device)
    jobs = f"On the {fastest.device}, {job_board.headline(board, LOSS)}"

    before, rest = readme.read_text().split(HEADLINE_START)
    figures = headline([results for _, results in runs], jobs)
    files[readme] = before + HEADLINE_START + figures + rest[rest.index(HEADLINE_END) :]
    return files


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", nargs="?", type=Path, help="a results.jsonl")
    if raw_path := parser.parse_args().raw:
        sys.exit(write(raw_path))
    for path, content in manual().items():
        path.write_text(content)
