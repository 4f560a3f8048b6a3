"""Packs a spec, the kernel's runtime and the compiled game into one HTML file."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from playspec._workers.errors import HostError
from playspec._workers.node import NodeKernel
from playspec.sim._shared import check_bindings
from playspec.spec._shared import CheckedSpec, plural, spare_spec, write_atomic
from playspec.web._places import places_of

if TYPE_CHECKING:
    import jinja2

_FOLDER = Path(__file__).parent
# Sections that the page has only in compiled form.
_UNREAD = ("scenarios", "targets", "metrics", "digest", "policies", "search")
_HAN = re.compile("[\u4e00-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
# Inside a script element, either of these could end it or change where it ends.
_ENDS_SCRIPT = re.compile("<(?=/script|!--)", re.IGNORECASE)


def bundle(name: str) -> str:
    path = _FOLDER / "bundles" / name
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        cure = "run `node web/build.mjs`, or install playspec again"
        raise HostError("web", f"could not start: {path} is missing; {cure}") from None


class Start(NamedTuple):
    """How a page begins its first game."""

    preset: str | None = None
    seats: Sequence[str | None] | None = None
    """Each seat's bot, or None for a person. Without them, the page asks."""


def build_page(
    spec: CheckedSpec,
    kernel: NodeKernel | None = None,
    revision: str | None = None,
    start: Start | None = None,
) -> str:
    """The game's page. With a `revision`, it asks its server for newer ones."""
    if kernel is None:
        with NodeKernel() as own:
            return build_page(spec, own, revision, start)
    compiled = kernel.compile(spec, "page")
    source = {
        "spec": {key: it for key, it in spec.flattened.items() if key not in _UNREAD},
        "build": hashlib.sha256(compiled.encode()).hexdigest()[:16],
        "live": revision is not None,
        "places": places_of(spec, kernel.pointers(spec)),
        **{key: it for key, it in (start or Start())._asdict().items() if it is not None},
    }
    source_text = json.dumps(source, ensure_ascii=False, separators=(",", ":"))
    return _render(
        "game.html",
        [f"self.playspecCompiled={compiled};", bundle("page.js")],
        revision,
        title=spec.title,
        language=_language(spec),
        icon=_icon(spec.flattened.get("view", {}).get("icon", "🎲")),
        source=source_text.replace("<", "\\u003c"),
    )


def write_page(spec: CheckedSpec, file: Path, start: Start | None = None) -> int:
    """Gives the page's size in bytes."""
    spare_spec(file, spec.paths)
    check_bindings(spec)
    page = build_page(spec, start=start).encode()
    write_atomic(file, page)
    return len(page)


def error_page(errors: Sequence[str], revision: str) -> str:
    title = f"The spec has {plural(len(errors), 'error')}"
    return _render(
        "errors.html", [], revision, title=title, language="en", icon=_icon("⚠️"), errors=errors
    )


def _render(template: str, scripts: list[str], revision: str | None, **fields: Any) -> str:
    style = bundle("page.css")
    if revision:
        scripts = [*scripts, bundle("live.js")]
    scripts = [_ENDS_SCRIPT.sub(r"\\x3c", script) for script in scripts]
    policy = [
        "default-src 'none'",
        f"script-src {' '.join(map(_allowance, scripts))}",
        f"style-src {_allowance(style)}",
        "worker-src blob:",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
        *(["connect-src 'self'"] if revision else []),
    ]
    page = _templates().get_template(template)
    return page.render(
        policy="; ".join(policy), style=style, scripts=scripts, revision=revision, **fields
    )


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(_FOLDER / "_templates")
    return jinja2.Environment(loader=loader, autoescape=True, keep_trailing_newline=True)


def _allowance(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def _icon(text: str) -> str:
    picture = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">'
        f'<text y="8.4" font-size="8">{html.escape(text)}</text></svg>'
    )
    return "data:image/svg+xml," + quote(picture)


def _language(spec: CheckedSpec) -> str:
    """Guessed from the title and what events say; it picks fonts and the page's own words."""
    feedback = spec.flattened.get("feedback", {}).values()
    texts = [spec.title, *(re.sub(r"\{.*?\}", "", event.get("text", "")) for event in feedback)]
    text = "".join(texts)
    if _KANA.search(text):
        return "ja"
    # One Chinese character says about as much as three letters.
    return "zh" if 3 * len(_HAN.findall(text)) > len(re.findall("[A-Za-z]", text)) else "en"
