"""Run folders: what every target writes, and all that analysis reads. docs/runs.md defines them."""
