"""A web page's own words, without its menus and scripts."""

import re

from bs4 import BeautifulSoup

from voiceflow.knowledge.formats import Reading
from voiceflow.knowledge.formats.tables import table_text

_NOT_CONTENT = "head, script, style, noscript, template, svg, nav, select, iframe, [role=navigation]"
_BLOCKS = "p, div, section, article, main, header, footer, aside, blockquote, pre, address, details, dl, dt, form"
_LINE_BREAKS = (("li", "\n- ", ""), ("br, dd, td", "\n", ""), ("ul, ol", "", "\n\n"), (_BLOCKS, "\n\n", "\n\n"))


def read_page(content: bytes, charset: str) -> Reading:
    page = BeautifulSoup(content, "lxml", from_encoding=charset or None)
    title = _words(page.title.get_text()) if page.title else ""
    for tag in page.select(_NOT_CONTENT):
        tag.extract()
    for string in page.find_all(string=re.compile(r"[\r\n]")):
        string.replace_with(type(string)(re.sub(r"\s+", " ", string)))
    for table in page.select("table:not(:has(table, h1, h2, h3))"):
        rows = [[cell.get_text(" ") for cell in row.select("th, td")] for row in table.select("tr")]
        has_header = bool(table.select("tr > th + th"))
        table.replace_with(f"\n\n{table_text(rows, has_header=has_header)}\n\n")
    for heading in page.select("h1, h2, h3, h4, h5, h6, summary"):
        level = 6 if heading.name == "summary" else int(heading.name[1])
        heading.replace_with(f"\n\n{'#' * level} {_words(heading.get_text(' '))}\n\n")
    for wrapper in page.select("li p, li div"):
        wrapper.append(" ")
        wrapper.unwrap()
    for selector, before, after in _LINE_BREAKS:
        for tag in page.select(selector):
            tag.insert(0, before)
            tag.append(after)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(_words(line) for line in page.get_text().splitlines()))
    return Reading(text.replace(":\n\n- ", ":\n- "), title)  # A list belongs to the words that lead into it.


def _words(text: str) -> str:
    return " ".join(text.split())
