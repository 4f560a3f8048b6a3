"""What compiled rules need to run.

An export carries these modules' source, so they import only the standard library and each other,
and no two of them define the same name.
"""
