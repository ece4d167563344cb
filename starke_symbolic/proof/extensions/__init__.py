"""Further theorems. Each is loaded only for a certificate that names its tag."""
