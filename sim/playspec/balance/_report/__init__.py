"""`report`: every analysis of a spec, gathered as data and shown on one page."""
