"""From an .xlsx file to a Book."""
