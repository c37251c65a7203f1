from random import Random

import pytest
from repairforge.files.edits import apply_edits
from repairforge.perturb.changes import parts_of
from repairforge.perturb.registry import find_module
from repairforge.syntax import Source


@pytest.fixture(scope="session")
def sources(samples):
    return [Source(code, name.rpartition(".")[2]) for name, code in samples.items()]


@pytest.fixture(scope="session")
def outcomes():
    """Every program that many draws of one action make of `code`."""

    def draw(name, action, code, language="c", draws=300, **options):
        module, rng = find_module(name)(Source(code, language, **options)), Random(0)
        drawn = (getattr(module, action)(rng) for _ in range(draws))
        return {apply_edits(code, parts_of(made)) for made in drawn} - {code}

    return draw
