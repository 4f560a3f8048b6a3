"""The schema of a `rows` that names a sheet."""

from .shapes import fixed, named, text, typed

_SPLIT = text("What parts the items of a list (default '|').", minLength=1)
_READING = fixed(
    "The column's header in the sheet, or how to read it.",
    {
        "from": text("The column's header in the sheet."),
        "scale": typed("integer", "Multiplies each number, as 100 makes 35 of 0.35.", minimum=1),
        "split": _SPLIT,
    },
    short=["string"],
)

SHEET = fixed(
    "A file that holds the rows, and how to read it.",
    {
        "from": text("A .csv, .tsv, .xlsx or .json file."),
        "sheet": text("The sheet of a workbook."),
        "skip": typed("integer", "How many rows to drop below the header.", minimum=0),
        "id": text("The header of the column that names the rows (default 'id')."),
        "encoding": text("The encoding of a file that is not Unicode, such as 'gbk' or 'cp1252'."),
        "split": _SPLIT,
        "read": named("How to read single columns.", _READING),
    },
    "from",
)
