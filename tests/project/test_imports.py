"""import-linter orders the packages. This covers what it cannot see: a circle through an `__init__.py`."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_leads_back_to_itself_even_by_deferred_or_typing_imports():
    graph = grimp.build_graph("rademacher", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
