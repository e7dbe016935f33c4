"""Filling the templates. A page holds all that it needs, and all text that goes into it is escaped."""

import base64
import functools
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

_HERE = Path(__file__).parent


def page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


@functools.cache
def _environment() -> jinja2.Environment:
    """Jinja's environment, with an import map that leads from the viewer's modules' names to their text."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    modules = sorted((_HERE / "viewer").rglob("*.js"))
    environment.globals["modules"] = {
        path.relative_to(_HERE).as_posix(): data_address("text/javascript", path.read_bytes())
        for path in modules
    }
    environment.globals["style"] = lambda name: Markup((_HERE / "templates" / name).read_text("utf-8"))
    return environment
