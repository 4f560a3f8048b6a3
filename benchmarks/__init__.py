"""Speed and memory, as ratios between contenders that take turns in one run."""
