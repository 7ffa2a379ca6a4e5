"""Rough-set rules run as a Petri net (Yan and others, 2016)."""

from support.rough_petri.chimerge import ChiMerge, chi_square
from support.rough_petri.classifier import RoughPetriClassifier
from support.rough_petri.net import PetriNet
from support.rough_petri.pnml import to_pnml
from support.rough_petri.reduction import (
    SearchTooLarge,
    core,
    discernibility_function,
    discernibility_matrix,
    greedy_reduct,
    reducts,
)
from support.rough_petri.rough_sets import (
    approximations,
    dependency,
    indiscernibility,
    significance,
)
from support.rough_petri.rules import first_match, minimal_rules, prune

__all__ = [
    "ChiMerge",
    "PetriNet",
    "RoughPetriClassifier",
    "SearchTooLarge",
    "approximations",
    "chi_square",
    "core",
    "dependency",
    "discernibility_function",
    "discernibility_matrix",
    "first_match",
    "greedy_reduct",
    "indiscernibility",
    "minimal_rules",
    "prune",
    "reducts",
    "significance",
    "to_pnml",
]
