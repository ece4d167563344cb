"""What a learner outputs on a given set, and whether that is the target, in exact arithmetic."""
