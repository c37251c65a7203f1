"""The parts of `evaluate`: its programs, the answers to them, and the figures."""
