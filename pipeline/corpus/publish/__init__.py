"""A corpus on the Hugging Face Hub."""
