"""Assignment + Submission -> Result."""
