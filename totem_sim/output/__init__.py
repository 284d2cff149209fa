"""Numbers, names, tables and charts, and each way to show them. It knows no question."""
