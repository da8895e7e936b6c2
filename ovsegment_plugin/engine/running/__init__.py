"""How a job is run: its work folder, its journal, and the cores or cluster that do its pieces."""
