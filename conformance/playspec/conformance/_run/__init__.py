"""`run`: seeds or a replay on one host, and the story of a traced run."""
