"""Renderings of findings. Each treats what comes from a spec or a host as text."""
