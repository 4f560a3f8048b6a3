"""Turns a checked spec into Python source. `module.write_module` is the way in."""
