"""The balance report: which questions it asks, its first page, and its pages and folder."""
