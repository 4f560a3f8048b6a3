"""`sweep`: what changing params, or taking a mechanic out, does to a metric."""
