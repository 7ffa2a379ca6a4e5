"""Turn a notebook's cells into HTML that needs no network, script or font."""

import re
from html import escape
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

TEMPLATES = Environment(
    loader=PackageLoader("envirobook"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page_css() -> str:
    """Return the styles of what `support.page` shows."""
    return (files("support") / "page" / "page.css").read_text("utf-8")


def markdown_html(text: str) -> str:
    """Render Markdown, with maths as MathML and links into the book as plain text.

    >>> markdown_html("A [frontier](../book/glossary.md#frontier).")
    '<p>A frontier.</p>\\n'
    """
    tokens = MARKDOWN.parse(text)
    for block in tokens:
        local = False
        for token in block.children or []:
            if token.type == "link_open":
                local = "://" not in str(token.attrs["href"])
            if token.type in ("link_open", "link_close"):
                token.hidden = local
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    # A wide equation can then be scrolled by keyboard.
    return html.replace('class="math block"', 'class="math block" tabindex="0"')


def cell_html(cell: Any) -> str:
    """Render a Markdown cell, or a code cell's outputs without its code."""
    if cell.cell_type == "markdown":
        return markdown_html(cell.source)
    return "".join(map(_output_html, cell.get("outputs", [])))


def _output_html(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return markdown_html(data["text/markdown"])
    if "image/png" in data:
        return f'<img src="data:image/png;base64,{data["image/png"]}" alt="A figure">'
    text = output.text if output.get("name") == "stdout" else data.get("text/plain")
    return f"<pre>{escape(text)}</pre>" if text else ""


def _mathml(latex: str, options: dict[str, Any]) -> str:
    # latex2mathml knows these two only by other names.
    latex = latex.replace("{aligned}", "{align*}").replace(r"\arg", r"\mathrm{arg}\,")
    mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    # Chromium ignores columnalign, and would centre each side of an equation.
    style = r'\g<0> style="text-align: -webkit-\1; padding-inline: 0.15em"'
    return re.sub(r'columnalign="(left|right)"', style, mathml)


MARKDOWN = MarkdownIt("commonmark").enable("table")
MARKDOWN.use(dollarmath_plugin, renderer=_mathml, double_inline=True)
