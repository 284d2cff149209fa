"""What questions share: the sampler, measures, scorecard, verdicts, searches and the store."""
