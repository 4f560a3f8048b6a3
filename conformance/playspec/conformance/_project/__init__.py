"""The files around a spec: playspec.toml, the lock, replays and git revisions."""
