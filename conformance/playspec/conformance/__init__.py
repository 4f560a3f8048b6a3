"""Runs a spec on every host, compares them, and explains what differs."""
