"""The site that `make docs` builds: the README, the guides, and a reference made from the docstrings.

The guides are plain Markdown. Navigation and links to the reference are added here, as each page is read.
"""

import re
import shutil
import sys
from dataclasses import is_dataclass
from pathlib import Path

from docutils import nodes
from numpydoc.docscrape import NumpyDocString
from sphinx.util.nodes import make_refnode

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS))

from public_objects import MODULES, inherited_attributes, methods, objects_of, rd  # noqa: E402

# A page that is not named here goes under "More". A folder's README lists the pages beside it.
NAVIGATION = {
    "Start": ["questions", "numbers", "tutorial", "explorer"],
    "Guides": [
        "models",
        "searches",
        "backtests",
        "market-test",
        "leaderboards",
        "gate",
        "data-sets",
        "judges",
        "anytime",
        "certificates",
        "classes",
    ],
    "In and out": ["input-files", "evaluation-runs", "results", "long-runs"],
    "Reference": ["api/README", "command-line", "scores", "glossary"],
    "Methods": [
        "formulas",
        "proofs",
        "fast-paths",
        "backtest-methods",
        "leaderboard-methods",
        "validation/README",
    ],
    "Development": ["architecture"],
}

project = html_title = "rademacher"
release = rd.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]

# The sources are the repository's root, so a link is the same here as on a code host.
root_doc = "README"
include_patterns = ["README.md", "CONTRIBUTING.md", "docs/**"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 4

default_role = "code"
smartquotes = False
add_module_names = False
autodoc_typehints = "none"
autosummary_generate = False
numpydoc_show_class_members = False
numpydoc_class_members_toctree = False

html_theme = "furo"
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_static_path = ["site.css"]
html_css_files = ["site.css"]

# `audit` and `Audit` need different files where names ignore case.
HOMES = {
    name: f"{module.__name__}.{name}{'-class' if isinstance(thing, type) else ''}"
    for module in MODULES
    for name, thing in objects_of(module).items()
}


def module_page(module):
    name, objects = module.__name__, sorted(objects_of(module), key=str.swapcase)  # functions first
    lines = [name, "=" * len(name), "", f".. automodule:: {name}", ""]
    lines += [".. autosummary::", "   :signatures: none", ""]
    lines += [f"   {short}" for short in objects]
    lines += ["", ".. toctree::", "   :hidden:", "", *(f"   {HOMES[short]}" for short in objects)]
    return lines


def object_page(module, name, thing):
    lines = [name, "=" * len(name), "", f".. currentmodule:: {module.__name__}", ""]
    if module is not rd and name in rd.__all__:
        lines += [f"Import it from `rademacher` or from `{module.__name__}`.", ""]
    else:
        lines += [f"Import it from `{module.__name__}`.", ""]
    if not isinstance(thing, type):
        return [*lines, f".. autofunction:: {name}"]
    # A record is made by a call, and not by its constructor.
    lines += [f".. autoclass:: {name}{'()' if is_dataclass(thing) else ''}", ""]
    return lines + [f"   .. automethod:: {method}" for method in methods(thing)]


def write_reference(app):
    for stale in DOCS.glob("api/*.rst"):
        stale.unlink()
    pages = {module.__name__: module_page(module) for module in MODULES}
    for module in MODULES:
        pages |= {HOMES[name]: object_page(module, name, thing) for name, thing in objects_of(module).items()}
    for name, lines in pages.items():
        (DOCS / "api" / f"{name}.rst").write_text("\n".join(lines) + "\n", encoding="utf-8")


def toctree(pages, option):
    return "\n".join(["", "", "```{toctree}", option, *(f"/{page}" for page in pages), "```", ""])


def add_navigation(app, name, source):
    found = sorted(app.env.found_docs)
    if name == root_doc:
        groups = {title: [f"docs/{page}" for page in pages] for title, pages in NAVIGATION.items()}
        groups["Development"].insert(0, "CONTRIBUTING")
        placed = {page for pages in groups.values() for page in pages}
        tops = [page for page in found if page.removesuffix("/README").count("/") == 1]
        for title, pages in (groups | {"More": [page for page in tops if page not in placed]}).items():
            if there := [page for page in pages if page in found]:
                source[0] += toctree(there, f":hidden:\n:caption: {title}")
    elif name == "docs/api/README":
        source[0] += toctree([f"docs/api/{module.__name__}" for module in MODULES], ":maxdepth: 2")
    elif name.endswith("/README"):
        beside = [page for page in found if page.startswith(name.removesuffix("README")) and page != name]
        source[0] += toctree(beside, ":hidden:")


def add_inherited_attributes(app, what, name, thing, options, lines):
    if is_dataclass(thing) and (inherited := inherited_attributes(thing)):
        docstring = NumpyDocString("\n".join(lines))
        own = {entry.name for entry in docstring["Attributes"]}
        docstring["Attributes"] += [entry for entry in inherited if entry.name not in own]
        lines[:] = str(docstring).splitlines()


def keep_trailing_underscores(app, what, name, thing, options, lines):
    """scikit-learn ends names with one, which reStructuredText would take for a link."""
    prose = lines.index("Examples") if "Examples" in lines else len(lines)
    code_or_underscore = re.compile(r"(`+[^`]*`+)|(?<=[a-z])_\b")
    lines[:prose] = [code_or_underscore.sub(lambda found: found[1] or r"\_", line) for line in lines[:prose]]


def link_public_names(app, tree, page):
    """Inline code that names a public object, or calls one, leads to its page."""
    for code in list(tree.findall(nodes.literal)):
        name = code.astext().removeprefix("rd.").partition("(")[0]
        target = f"docs/api/{HOMES.get(name)}"
        if name in HOMES and target != page and not isinstance(code.parent, nodes.reference | nodes.title):
            code.replace_self(make_refnode(app.builder, page, target, None, code.deepcopy()))


def add_front_page(app, error):
    if error is None and app.builder.name == "html":
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("source-read", add_navigation)
    app.connect("autodoc-process-docstring", add_inherited_attributes, priority=100)  # before numpydoc
    app.connect("autodoc-process-docstring", keep_trailing_underscores, priority=100)
    app.connect("doctree-resolved", link_public_names)
    app.connect("build-finished", add_front_page)
