"""Statistics, reconciliation and the report. It reads run folders, and nothing else."""
