"""The game played alone: one stage, a whole solution, and the planner's atlas."""
