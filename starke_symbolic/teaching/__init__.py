"""From a target to a certificate of its teaching set, one file a learner."""
