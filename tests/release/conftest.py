"""What a release stored is opened by the tests beside it, not collected as scenarios."""

collect_ignore_glob = ["*/saves", "*/user", "first_sheets"]
