"""Shows a drawing in a notebook, and words anywhere else."""

import html


class Picture:
    """Put one on a cell's last line. `svg` is what goes inside the drawing."""

    def __init__(self, words: str, width: int, height: int, svg: str) -> None:
        self.words, self.width, self.height, self.svg = words, width, height, svg

    def __repr__(self) -> str:
        return self.words

    def _repr_svg_(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" role="img" '
            f'viewBox="0 0 {self.width} {self.height}" font-family="sans-serif" text-anchor="middle">'
            f"<title>{html.escape(self.words)}</title>{self.svg}</svg>"
        )


def row_of_tiles(words: str, tiles: list[tuple[str, str, str]]) -> Picture:
    """Each tile has a large text, a small text and a colour."""
    svg = "".join(
        f'<g transform="translate({64 * place + 1} 1)" fill="{colour}">'
        '<rect width="56" height="80" rx="6" fill="#fff" stroke="#777"/>'
        f'<text x="28" y="34" font-size="24" font-weight="bold">{html.escape(large)}</text>'
        f'<text x="28" y="66" font-size="26">{html.escape(small)}</text></g>'
        for place, (large, small, colour) in enumerate(tiles)
    )
    return Picture(words, 64 * len(tiles), 82, svg)
