"""From the text of an expression, declaration or block to its syntax tree."""
