"""`playspec lsp`: a language server for `.play` files and the code strings of JSON specs."""
