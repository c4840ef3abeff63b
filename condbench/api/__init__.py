"""What `import condbench` offers."""
