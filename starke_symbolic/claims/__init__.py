"""The statements and printed numbers of the two papers, each as a check that can be run."""
