"""What the public functions return. A result is data: loading one loads no search."""
