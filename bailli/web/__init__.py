"""The table in the browser: a server for any rule file, and the page that it serves."""
