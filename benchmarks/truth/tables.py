"""The tables of the page "How often is a report right?", from the measured rates."""

from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parents[2] / "book" / "truth"
KINDS = ["false alarm", "coverage", "found"]


def measured() -> dict[str, pd.DataFrame]:
    """Return each study's rates."""
    return {file.stem: pd.read_csv(file) for file in sorted(RESULTS.glob("*.csv"))}


def summary() -> str:
    """Return how many claims met their targets, in worlds that shaped no rule."""
    lines = [
        "| Study | Worlds | Rightly silent | Range right | Effect found |",
        "|---|--:|--:|--:|--:|",
    ]
    for study, rates in measured().items():
        fresh = rates[~rates["tuned"] & (rates["answered"] > 0)]
        met = [fresh.loc[fresh["kind"] == kind, "met"] for kind in KINDS]
        counts = " | ".join(f"{x.sum()}/{len(x)}" if len(x) else "–" for x in met)
        lines.append(
            f"| [{study}](truth/{study}.csv) | {fresh['world'].nunique()} | {counts} |"
        )
    return "\n".join(lines) + "\n"


def misses() -> str:
    """Return every claim that missed its target, in any world, folded by study."""
    lines = []
    for study, rates in measured().items():
        missed = rates[~rates["met"]]
        if missed.empty:
            continue
        claims = rates["kind"].isin(KINDS).sum()
        title = f"<code>{study}</code>: {len(missed)} missed of {claims}"
        lines += [f'<details class="eb-fold"><summary>{title}</summary>', ""]
        lines += ["| World | Claim | Measured | Target |", "|---|---|--:|--:|"]
        for row in missed.itertuples():
            target = {"false alarm": "5% at most", "found": "90%"}.get(row.kind)
            target = target or f"{row.stated:.0%}"
            lines.append(f"| {row.world} | {row.claim} | {row.rate:.1%} | {target} |")
        lines += ["", "</details>", ""]
    return "\n".join(lines)


def write_tables() -> None:
    """Write the files that the page includes."""
    (RESULTS / "summary.txt").write_text(summary(), "utf-8")
    (RESULTS / "misses.txt").write_text(misses(), "utf-8")
