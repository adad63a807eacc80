"""Present results as PDF pages, with ReportLab, and as HTML pages, with Jinja2."""
