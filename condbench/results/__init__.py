"""What runs come to: verdicts on claims, scores, sweeps and exports."""
