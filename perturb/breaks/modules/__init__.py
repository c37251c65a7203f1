"""One file for each kind of break. Each opens with an example."""
