"""A campaign: plan every call, run the Robot suites on each image, and keep the results."""
