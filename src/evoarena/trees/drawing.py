"""A tree as a picture, with the root at the left. It needs no plotting library."""

from xml.sax.saxutils import escape

from evoarena.trees.language import LITERAL, Node, TreeLanguage
from evoarena.trees.printer import to_line

_LETTER = 7.3  # px, the width of one
_ROW = 28  # px
_PADDING = 7  # px, between a label and its box
_GAP = 26  # px, between a node and its children


def label_of(node: Node, language: TreeLanguage) -> str:
    """What a picture calls a node."""
    if node.name != LITERAL and (phrase := language.primitives[node.name].phrase):
        return phrase.partition("|")[0].format(*["..."] * len(node.children))
    return node.name if node.children else to_line(node, language)


def to_svg(tree: Node, language: TreeLanguage) -> str:
    """The tree as an SVG picture. The nodes that give the root's type are shaded."""
    lines, boxes, rights, rows = list[str](), list[str](), list[float](), 0

    def draw(node: Node, left: float) -> float:
        """Draw a subtree, and give the height of its root's middle."""
        nonlocal rows
        name = label_of(node, language)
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
