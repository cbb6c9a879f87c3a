"""The pages, on Flask. Only this package needs the `campaign` extra."""
