"""The main process of `serve`: the Home service, its dialogs and its cameras."""
