"""What `compare` and `sweep` share: the plan of a study, and the folder that stores one."""
