"""Our few walks through a graph, against NetworkX."""

import random

import networkx as nx
import pytest

from dsl import graphs


@pytest.mark.parametrize("seed", range(30))
def test_they_agree_with_networkx(seed):
    theirs = nx.gnp_random_graph(14, random.Random(seed).uniform(0.03, 0.2), seed, directed=True)
    ours = {node: list(theirs[node]) for node in theirs}
    assert list(graphs.layers(ours, 0)) == [sorted(layer) for layer in nx.bfs_layers(theirs, 0)]
    parts = [
        {node for layer in part for node in layer} for part in graphs.parts(graphs.joined(ours, graphs.edges(ours)))
    ]
    assert parts == sorted(nx.weakly_connected_components(theirs), key=min)

    condensed, done = nx.condensation(theirs), set()
    for group, depth in graphs.groups_from_the_bottom(ours):
        part = condensed.graph["mapping"][group[0]]
        below = nx.descendants(condensed, part)
        assert set(group) == condensed.nodes[part]["members"] and below <= done
        assert depth == 1 + nx.dag_longest_path_length(condensed.subgraph({part, *below}))
        if len(group) > 1:
            circle = graphs.circle_among(group, ours, group[0])
            assert nx.is_path(theirs, [*circle, circle[0]])
        done.add(part)
    assert done == set(condensed)
