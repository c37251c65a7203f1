"""Programs from pseudocode: a search over a translator's candidates, with repair inside it."""
