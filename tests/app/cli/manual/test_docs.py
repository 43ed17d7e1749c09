"""The links between the README, the changelog and the pages under docs/."""
import re
import unittest

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """Those that GitHub gives the page's headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    """The file and the anchor of each relative link."""
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\(([^:)#]*)(?:#([^)]*))?\)", prose(page))]


class DocsTest(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        broken = [f"{page.relative_to(ROOT)}: {file.name}#{anchor}"
                  for page in PAGES for file, anchor in links(page)
                  if not file.exists() or (anchor and anchor not in anchors(file))]
        self.assertEqual(broken, [])

    def test_each_page_is_linked_from_another(self):
        linked = {file for page in PAGES for file, _ in links(page) if file != page}
        self.assertEqual([page for page in PAGES if page not in linked], [])
