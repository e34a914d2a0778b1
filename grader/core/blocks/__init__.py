"""Standard working, declared once with its textbook routes, usual slips and worked text."""
