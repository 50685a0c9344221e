"""What `bailli check` and `bailli explain` need beyond the language itself."""
