"""The local web app. It holds no rule and no statistic, and remembers only its project's folder."""
