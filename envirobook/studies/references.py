"""The works that a report may cite, in its prose and as BibTeX."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parent
Works = dict[str, dict[str, Any]]  # each work's BibTeX fields, by its key


def works(study: str) -> Works:
    """Return the works of one study, and those that all may cite."""
    found: Works = {}
    for folder in [FOLDER, FOLDER / study]:
        found |= yaml.safe_load((folder / "references.yml").read_text("utf-8"))
    found["envirobook"]["note"] = f"Version {version('envirobook')}"
    return found


def cited(study: str, markup: str) -> Works:
    """Return the works that the macro ``cite`` named in some wording."""
    known, keys = works(study), re.findall(r'<cite data-key="([\w-]+)"', markup)
    return {key: known[key] for key in sorted(set(keys))}


def bibtex(chosen: Works) -> str:
    """Write the works as a .bib file."""
    entries = []
    for key, work in chosen.items():
        fields = dict(work, title=f"{{{work['title']}}}")  # braces keep its capitals
        kind = fields.pop("type")
        if authors := fields.get("author"):
            # Braces also keep a body's name, which has no comma, from being parted.
            braced = [name if "," in name else f"{{{name}}}" for name in authors]
            fields["author"] = " and ".join(braced)
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items())
        entries.append(f"@{kind}{{{key},\n{lines}}}\n")
    return "\n".join(entries).replace("&", r"\&").replace("–", "--")
