"""The comparison as bars: a panel for each figure, each on its own scale from zero."""

from html import escape

from bench.compare.bots import OURS
from bench.compare.figures import FIGURES, Runs, number

_PANEL_WIDTH, _LABEL_WIDTH, _BAR_WIDTH, _ROW = 420, 125, 220, 20
_MARGIN, _HEADING = 20, 60


def svg(bots: dict[str, Runs], title: str) -> str:
    panels = [(figure, values) for figure in FIGURES if figure.most is None and (values := figure.values(bots))]
    panel_height = _ROW * (len(bots) + 2)
    shapes = [f'<text x="{_MARGIN}" y="30" font-size="16" font-weight="bold">{escape(title)}</text>']
    for index, (figure, values) in enumerate(panels):
        x, y = _MARGIN + index % 2 * _PANEL_WIDTH, _HEADING + index // 2 * panel_height
        heading = f"{figure.name} ({'higher' if figure.least else 'lower'} is better)"
        shapes.append(f'<text x="{x}" y="{y}" font-weight="bold">{escape(heading)}</text>')
        for row, (bot, value) in enumerate(values.items(), 1):
            width, base = _BAR_WIDTH * max(value, 0) / (max(values.values()) or 1), y + row * _ROW
            colour = "#2563eb" if bot == OURS else "#9ca3af"
            shapes += [
                f'<text x="{x}" y="{base}">{bot}</text>',
                f'<rect x="{x + _LABEL_WIDTH}" y="{base - 12}" width="{width:.1f}" height="15" fill="{colour}"/>',
                f'<text x="{x + _LABEL_WIDTH + width + 6:.1f}" y="{base}">{number(value)}</text>',
            ]
    size = f'width="{2 * (_PANEL_WIDTH + _MARGIN)}" height="{_HEADING + (len(panels) + 1) // 2 * panel_height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#111827">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])
