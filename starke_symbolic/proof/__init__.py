"""The certificate format and its checker. Nothing here imports search code."""
