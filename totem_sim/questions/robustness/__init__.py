"""robustness: do the findings hold on other boards, readings and players?"""
