"""The checked model: `types`, `code` (expressions and statements), `sections` and `spec`."""
