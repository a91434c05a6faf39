"""Assignment + Submission -> Findings. The same input gives the same Findings."""
