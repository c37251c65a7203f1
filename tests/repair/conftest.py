import pytest
from repairforge.repair import model
from repairforge.train.predict import Proposal


class ScriptedPredictor:
    """Proposes given edits, `{old text: [(new text, log-probability)]}`, wherever they apply."""

    def __init__(self, edits):
        self.edits, self.queries = edits, []

    def propose(self, queries, beam):
        self.queries += queries
        return [self._answer(query.code)[:beam] for query in queries]

    def _answer(self, code):
        proposals = [
            Proposal(number, line.replace(old, new), score)
            for number, line in enumerate(code.split("\n"), 1)
            for old, options in self.edits.items()
            for new, score in options
            if old in line
        ]
        return sorted(proposals, key=lambda proposal: -proposal.log_probability)


@pytest.fixture
def script(monkeypatch):
    """Stands in for the model, so that a test can say exactly what the search is offered."""

    def install(edits):
        predictor = ScriptedPredictor(edits)
        monkeypatch.setattr(model, "load_predictor", lambda run: predictor)
        return predictor

    return install
