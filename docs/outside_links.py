"""A MkDocs hook that brings files from outside docs/ into the site, so that links to them work there too.

The repository's top pages join the site as they are. Any other file that a page links to becomes a page that
shows its text. The README and those files are not in the menu, but their links are checked like all others.
"""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
TOP_PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"]
LINK = re.compile(r"(?<=\]\()[\w./-]+(?=[#)])")  # the path of a link to a file


def _name_in_site(path: Path) -> str:
    if path.is_relative_to(ROOT / "docs") and path.suffix != ".py":
        return path.relative_to(ROOT / "docs").as_posix()
    if path == ROOT / "README.md":  # which MkDocs would take for a second index.md
        return "overview.md"
    return path.relative_to(ROOT).as_posix().removesuffix(".md") + ".md"


def _target(link: str, source: Path) -> Path:
    return (source.parent / link).resolve()


def _as_page(path: Path) -> str:
    text = path.read_text("utf-8")
    return text if path.suffix == ".md" else f"# {path.relative_to(ROOT).as_posix()}\n\n````\n{text}````\n"


def _sources() -> list[Path]:
    return [*ROOT.glob("docs/*.md"), *(ROOT / name for name in TOP_PAGES)]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    linked = {_target(link, page) for page in _sources() for link in LINK.findall(page.read_text("utf-8"))}
    for path in sorted({*_sources(), *linked}):
        name = _name_in_site(path)
        if path.is_file() and name not in files.src_uris:
            files.append(
                File.generated(config, name, content=_as_page(path), inclusion=InclusionLevel.NOT_IN_NAV)
            )
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    source = next((path for path in _sources() if _name_in_site(path) == page.file.src_uri), None)
    if source is None:
        return markdown
    return LINK.sub(lambda link: _name_in_site(_target(link[0], source)), markdown)
