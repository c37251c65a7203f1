from random import Random

import pytest
from repairforge.perturb.changes import Change, apply
from repairforge.perturb.registry import find_module
from repairforge.syntax import Source


@pytest.fixture(scope="session")
def sources(samples):
    return [Source(code, name.rpartition(".")[2]) for name, code in samples.items()]


@pytest.fixture(scope="session")
def outcomes():
    """Every program that many draws of one action make of `code`."""

    def draw(name, action, code, language="c", draws=300):
        module, rng = find_module(name)(Source(code, language)), Random(0)
        drawn = (getattr(module, action)(rng) for _ in range(draws))
        parts = ([made] if isinstance(made, Change) else sorted(made) for made in drawn if made)
        return {apply(code, changes) for changes in parts} - {code}

    return draw
