"""What the report's wording draws on, and the result files."""

from typing import Any

import pandas as pd

from envirobook.studies.rough_petri.testing import CardRivals, TestedCard
from support.rough_petri.validation import Validation, score_methods

OURS, CERTAIN = "These rules", "Certain rules only"


class Facts:
    """The card, its test, and each method's held-out `scores`, the best first."""

    def __init__(
        self, tested: TestedCard, rivals: CardRivals, certain: Validation
    ) -> None:
        self.learnt, self.tested = tested.learnt, tested
        self.rivals, self.certain = rivals, certain
        ours = {OURS: tested.said["predicted"], CERTAIN: certain.held_out["predicted"]}
        self.scores = score_methods(rivals.said.assign(**ours), tested.y, tested.fold)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings as they took effect."""
        model, s = self.learnt.model, self.learnt.setup
        nutrients = s.index_columns.keys() & {"phosphorus", "nitrogen"}
        return {
            "levels": list(s.y.cat.categories) if s.y.cat.ordered else None,
            "cuts": s.levels.cuts or None,
            "costs": self.learnt.costs.tolist(),
            "max_intervals": model.max_intervals_ or "no limit",
            "min_support": model.min_support_,
            "nutrient_unit": s.nutrient_unit if nutrients else None,
        }

    @property
    def outcomes(self) -> dict[str, str]:
        """The card's accuracy, length and measurements."""
        return {
            "Unseen cases right": f"{self.tested.accuracy.mean:.0%}",
            "Rules on the card": str(len(self.learnt.model.rules_)),
            "Measurements used": ", ".join(self.learnt.uses),
        }

    @property
    def by_row(self) -> pd.Series | None:
        """The place of each row's class, if the classes have an order."""
        y, said = self.learnt.setup.y, self.learnt.verdicts["predicted"]
        places = said.astype(y.dtype).cat.codes.rename("Class, counted from the lowest")
        return (places + 1).rename("row {}".format) if y.cat.ordered else None

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the result files. A row never tested has no fold or held_out."""
        learnt, tested = self.learnt, self.tested
        model, s = learnt.model, learnt.setup
        search = "complete" if model.reducts_complete_ else "greedy"
        found = [[name for name in s.X if name in reduct] for reduct in model.reducts_]
        rows = [(", ".join(r), len(r), r == model.reduct_, search) for r in found]
        reducts = pd.DataFrame(rows, columns=["attributes", "size", "used", "search"])
        pruning = {OURS: tested.trial.pruning, CERTAIN: self.certain.pruning}
        held_out = {"fold": pd.array(tested.fold), "held_out": tested.said["predicted"]}
        parts = [s.keys, s.y.rename("actual"), learnt.verdicts, pd.DataFrame(held_out)]
        return {
            "rules": model.rules_.assign(held_out_confidence=tested.expected),
            "reducts": reducts,
            "predictions": pd.concat(parts, axis=1),
            "attributes": learnt.attributes,
            "pruning": pd.concat(pruning, names=["method"]).droplevel(1),
            "methods": self.scores,
            "lengths": self.rivals.lengths.rename_axis("most_rules"),
        } | ({} if (new := tested.new_rows) is None else {"new_predictions": new})
