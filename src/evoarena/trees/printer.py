"""Trees as text, which the parser reads back as exactly the same tree."""

from evoarena.trees.language import ADD, COMPLEMENT, LITERAL, MULTIPLY, Node, TreeLanguage

_INDENT = 4

# For each operand of each operator, the operators that are put in brackets there.
_BRACKETED = {
    ADD: ({COMPLEMENT}, {ADD, COMPLEMENT}),
    MULTIPLY: ({ADD, COMPLEMENT}, {ADD, COMPLEMENT, MULTIPLY}),
    COMPLEMENT: ({ADD, COMPLEMENT},),
}


def to_line(node: Node, language: TreeLanguage) -> str:
    """The tree on one line."""
    name = node.name
    if name == LITERAL:
        return repr(float(node.value)).removesuffix(".0")
    if not node.children:
        return name if language.primitives[name].is_constant else f"{name}()"
    parts = [to_line(child, language) for child in node.children]
    if name not in _BRACKETED:
        return f"{name}({', '.join(parts)})"
    parts = [f"({part})" if _is_bracketed(node, index) else part for index, part in enumerate(parts)]
    return f"{name} {parts[0]}" if name == COMPLEMENT else f"{parts[0]} {name} {parts[1]}"


def to_text(node: Node, language: TreeLanguage, width: int = 80) -> str:
    """The tree for people: whatever does not fit within `width` gets a line for each argument."""

    def lay_out(node: Node, indent: int, before: str, after: str) -> list[str]:
        """The lines of `node`, with `before` at the start of the first and `after` at the end of the last."""
        line = " " * indent + before + to_line(node, language) + after
        if len(line) <= width or not node.children:
            return [line]
        if node.name == COMPLEMENT:
            return operand(node, 0, indent, f"{before}{COMPLEMENT} ", after)
        if node.name in _BRACKETED:
            hanging = indent + _INDENT if before else indent
            return operand(node, 0, indent, before, "") + operand(node, 1, hanging, f"{node.name} ", after)
        lines = [f"{' ' * indent}{before}{node.name}("]
        for child in node.children[:-1]:
            lines += lay_out(child, indent + _INDENT, "", ",")
        return lines + lay_out(node.children[-1], indent + _INDENT, "", ")" + after)

    def operand(node: Node, index: int, indent: int, before: str, after: str) -> list[str]:
        if _is_bracketed(node, index):
            before, after = before + "(", ")" + after
        return lay_out(node.children[index], indent, before, after)

    return "\n".join(lay_out(node, 0, "", ""))


def _is_bracketed(operator: Node, index: int) -> bool:
    return operator.children[index].name in _BRACKETED[operator.name][index]
