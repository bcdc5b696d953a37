"""The `unseen` command. Each module is a thin layer over the packages below it."""
