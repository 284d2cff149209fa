"""habits: what is each habit worth, and each card to hold?"""
