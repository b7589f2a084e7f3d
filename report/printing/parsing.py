"""HTML to the tree that WeasyPrint reads, by Lexbor, which is several times as fast as its own."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

from cssselect2 import ElementWrapper
from selectolax.lexbor import LexborHTMLParser
from weasyprint import HTML

_SVG = "{http://www.w3.org/2000/svg}"
_XLINK = "{http://www.w3.org/1999/xlink}"


def parsed(html: str, fetcher: Any) -> Any:
    page = HTML(string="", url_fetcher=fetcher)
    page.etree_element = _copy(LexborHTMLParser(html).root, Element(""), "")
    page.wrapper_element = ElementWrapper.from_html_root(page.etree_element)
    return page


def _copy(node: Any, parent: Element, namespace: str) -> Element:
    namespace = _SVG if node.tag == "svg" else namespace
    attributes = {name.replace("xlink:", _XLINK): v or "" for name, v in node.attributes.items()}
    element, last = SubElement(parent, namespace + node.tag, attributes), None
    for child in node.iter(include_text=True):
        if child.is_element_node:
            last = _copy(child, element, namespace)
        elif child.is_text_node and last is None:
            element.text = (element.text or "") + child.text_content
        elif child.is_text_node and last is not None:
            last.tail = (last.tail or "") + child.text_content
    return element
