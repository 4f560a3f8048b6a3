"""Packs a spec into one HTML file, and drives that page in a browser. Nothing here is public."""
