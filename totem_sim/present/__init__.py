"""Any result as tables, CSV, terminal text or a picture."""
