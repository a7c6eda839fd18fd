"""An SVG chart of each peer's share of some speed, a line to a case."""

import math
from collections.abc import Mapping
from html import escape

WIDTH, LEFT, RIGHT, TOP, LINE = 890, 300, 30, 78, 19
FULL_SCALE = 1.1

# A colour, and the number of corners of the mark, so that colour is not the only cue.
STYLES = {
    "samefold": ("#0b57a4", 16),
    "samefold-opencl": ("#56b4e9", 16),
    "cub": ("#009e73", 4),
    "torch": ("#d55e00", 3),
    "torch-compile": ("#e69f00", 4),
    "jax": ("#cc79a7", 5),
    "cupy": ("#555555", 3),
    "torch-matmul": ("#009e73", 4),
    "liger": ("#cc79a7", 5),
    "tiled": ("#555555", 3),
    "openmp": ("#009e73", 4),
    "pyopencl": ("#cc79a7", 5),
    "numpy": ("#d55e00", 3),
}


def x_of(share: float) -> float:
    return LEFT + (WIDTH - LEFT - RIGHT) * min(share, FULL_SCALE) / FULL_SCALE


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{colour}"/>'


def mark(peer: str, x: float, y: float) -> str:
    """Samefold's is solid, and the others are outlines, so that none hides another."""
    colour, corners = STYLES[peer]
    angles = (2 * math.pi * corner / corners for corner in range(corners))
    points = " ".join(f"{x + 5 * math.sin(a):.1f},{y - 5 * math.cos(a):.1f}" for a in angles)
    fill = colour if peer == "samefold" else "none"
    return f'<polygon points="{points}" fill="{fill}" stroke="{colour}" stroke-width="1.5"/>'


def draw(title: str, legend: Mapping[str, str], rows: Mapping[str, Mapping[str, float]]) -> str:
    """`legend` has the titles of the peers, and each of the rows their shares."""
    peers = [peer for peer in legend if any(peer in shares for shares in rows.values())]
    bottom = TOP + LINE * len(rows)
    height = bottom + 26
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(16, 26, title, 'font-size="15" font-weight="bold"'),
    ]
    x = 22.0
    for peer in peers:
        parts += [mark(peer, x, 50), text(x + 10, 54, legend[peer])]
        x += 36 + 6.5 * len(legend[peer])
    for percent in range(0, 101, 20):
        x = x_of(percent / 100)
        parts.append(line(x, TOP - LINE / 2, x, bottom - 4, "#222" if percent == 100 else "#ccc"))
        parts.append(text(x, bottom + 12, f"{percent}%", 'text-anchor="middle"'))
    for number, (name, shares) in enumerate(rows.items()):
        y = TOP + LINE * number
        parts.append(line(LEFT, y, WIDTH - RIGHT, y, "#eee"))
        parts.append(text(LEFT - 12, y + 4, name, 'text-anchor="end"'))
        parts += [mark(peer, x_of(shares[peer]), y) for peer in peers[::-1] if peer in shares]
    return "\n".join([*parts, "</svg>\n"])
