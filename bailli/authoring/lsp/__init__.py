"""The language server. Only `server.py` talks to the editor, and only `checking.py` plays games."""
