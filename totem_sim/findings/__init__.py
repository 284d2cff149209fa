"""Findings: what estimates amount to, as typed values. Every threshold and correction is here."""
