"""The steps behind each verb of the API, in order. Imported late, since they are heavy."""
