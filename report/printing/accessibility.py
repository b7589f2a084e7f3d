"""Mends what WeasyPrint leaves short of PDF/UA-1, and the order in which it draws the text."""

import re
from typing import Any

import pydyf
from weasyprint.formatting_structure import boxes
from weasyprint.layout.absolute import AbsolutePlaceholder


def draw_in_reading_order(box: Any) -> None:
    """Clipped and positioned boxes are drawn last, so a copied page would end with its formulas.

    Once laid out, formulas, their numbers and the markers of lists need be neither.
    """

    def visit(parent: Any, in_equation: bool) -> None:
        for child in parent.children:
            if isinstance(child, AbsolutePlaceholder):
                child = child._box
            classes = [] if child.element is None else child.element.get("class", "").split()
            if isinstance(child, boxes.ReplacedBox) and "math" in classes:
                child.style["overflow"] = "visible"
            if not isinstance(child, boxes.ParentBox):
                continue
            ours = in_equation or "equation" in classes
            if (ours or child.is_outside_marker) and child.style["position"] != "static":
                child.style = child.style.copy()
                child.style["position"] = "static"
                if isinstance(parent, boxes.LineBox | boxes.InlineBox):
                    child.__class__ = boxes.InlineBlockBox
            visit(child, ours)

    for area in box.children:  # the text, the footnotes and the margins
        visit(area, False)


def merge_links(page: Any) -> None:
    """Each box inside a link is given a link of its own, which is not tagged as one."""
    links: list[Any] = []
    for kind, target, area, box in page.links:
        if box.element_tag == "a":
            links.append((kind, target, area, box))
        elif links and links[-1][1] == target:
            *_, around, link = links[-1]
            both = (*map(min, around[:2], area[:2]), *map(max, around[2:], area[2:]))
            links[-1] = kind, target, both, link
    page.links = links


def mend_tags(pdf: Any) -> None:
    def element(reference: bytes) -> Any:
        return pdf.objects[int(reference.split()[0])]

    open_headings: list[str] = []
    for item in list(pdf.objects):
        if not isinstance(item, dict) or item.get("Type") != "/StructElem":
            continue
        if item["S"] == "/LI":
            _gather_body(pdf, item, [element(kid) for kid in item["K"]])
        elif re.fullmatch(r"/H\d", item["S"]):  # no level may be skipped
            open_headings = [*(tag for tag in open_headings if tag < item["S"]), item["S"]]
            item["S"] = f"/H{len(open_headings)}"


def _gather_body(pdf: Any, item: Any, kids: list[Any]) -> None:
    """A list item may hold only labels and bodies."""
    if all(kid["S"] in ("/Lbl", "/LBody") for kid in kids):
        return
    body = pydyf.Dictionary(item | {"S": "/LBody", "P": item.reference, "K": pydyf.Array()})
    pdf.add_object(body)
    item["K"] = pydyf.Array([*(k.reference for k in kids if k["S"] == "/Lbl"), body.reference])
    for kid in kids:
        if kid["S"] != "/Lbl":
            kid["P"], kid["S"] = body.reference, kid["S"].replace("/LBody", "/NonStruct")
            body["K"].append(kid.reference)
