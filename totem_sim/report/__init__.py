"""Results as people see them: tables, figures, the replay viewer and the balance report."""
