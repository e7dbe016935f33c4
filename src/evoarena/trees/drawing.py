"""A tree as a picture, with the root at the left. It needs no plotting library."""

from xml.sax.saxutils import escape

from evoarena.trees.language import Node, TreeLanguage
from evoarena.trees.printer import to_line

_LETTER, _ROW, _PADDING, _GAP = 7.3, 28, 7, 26  # px


def to_svg(tree: Node, language: TreeLanguage) -> str:
    """What gives the root's type is shaded."""
    lines, boxes, rights, rows = list[str](), list[str](), list[float](), 0

    def draw(node: Node, left: float) -> float:
        """Gives the height of the node's middle."""
        nonlocal rows
        name = node.name if node.children else to_line(node, language)
        right = left + _LETTER * len(name) + 2 * _PADDING
        heights = [draw(child, right + _GAP) for child in node.children]
        rows += not heights
        y = (heights[0] + heights[-1]) / 2 if heights else _ROW * (rows - 0.5)
        lines.extend(f'<path d="M{right:g} {y:g}h{_GAP / 2:g}V{to:g}h{_GAP / 2:g}"/>' for to in heights)
        fill = "#cfe6f5" if language.type_of(node).fits(language.root) else "#f0f2f5"
        boxes.append(
            f'<rect x="{left:g}" y="{y - 11:g}" width="{right - left:g}" height="22" rx="5" fill="{fill}"/>'
            f'<text x="{left + _PADDING:g}" y="{y + 4:g}" fill="#1f2630">{escape(name)}</text>'
        )
        rights.append(right)
        return y

    draw(tree, 2)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{max(rights) + 2:g}" height="{_ROW * rows}" '
        f'font-family="monospace" font-size="12"><g fill="none" stroke="#7a8594">{"".join(lines)}</g>'
        f"{''.join(boxes)}</svg>"
    )
