"""Tasks as Harbor takes them: a folder for each."""
