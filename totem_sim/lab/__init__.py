"""The local web app. It holds no rule and no statistic, and remembers nothing: the page does."""
