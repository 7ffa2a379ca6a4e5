"""A net as PNML, the XML format that Petri net editors and libraries exchange."""

import re
from collections.abc import Hashable, Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from support.rough_petri.net import PetriNet, layout

GRAMMAR = "http://www.pnml.org/version-2009/grammar"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_pnml(net: PetriNet, marked: Iterable[Hashable] = ()) -> str:
    """Return a place/transition net with the arcs of D⁻ and D⁺, laid out for viewing.

    Places get the ids p1, p2, ... and keep their names; those in `marked` hold a token.
    Other tools use up a token when they fire, so overlapping rules compete for it.
    """
    root = Element("pnml", xmlns=f"{GRAMMAR}/pnml")
    whole = SubElement(root, "net", id="rules", type=f"{GRAMMAR}/ptnet")
    page = SubElement(whole, "page", id="page")
    scale = [250, 70 * max(net.inputs.shape)]
    start = net.trace(marked).iloc[0]
    nodes = {"place": net.places, "transition": net.transitions}
    for kind, spots in zip(nodes, layout(net), strict=True):
        for at, name in enumerate(nodes[kind]):
            node = SubElement(page, kind, id=f"{kind[0]}{at + 1}")
            _label(node, "name", name)
            x, y = (f"{value:.0f}" for value in 50 + spots[at] * scale)
            SubElement(SubElement(node, "graphics"), "position", x=x, y=y)
            if kind == "place":
                _label(node, "initialMarking", int(start.iloc[at]))
    arcs = [(f"p{p}", f"t{t}") for p, t in np.argwhere(net.inputs) + 1]
    arcs += [(f"t{t}", f"p{p}") for p, t in np.argwhere(net.outputs) + 1]
    for source, target in arcs:
        arc = SubElement(page, "arc", id=source + target, source=source, target=target)
        _label(arc, "inscription", 1)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode()


def _label(parent: Element, kind: str, value: object) -> None:
    SubElement(SubElement(parent, kind), "text").text = NOT_IN_XML.sub(" ", str(value))
