"""The built-in modules, one to a file. The file has the name that mixes know it by."""
