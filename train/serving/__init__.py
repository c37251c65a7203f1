"""A trained network at work: under ONNX Runtime where it has been exported, else under torch."""
