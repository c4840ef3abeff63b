"""Fits the machines to responses. It is loaded only when it is used."""
