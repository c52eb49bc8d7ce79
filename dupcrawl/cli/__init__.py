"""The `dupcrawl` command. Besides `main` and `flags`, each module is one subcommand, with `add_arguments` and `run`."""
