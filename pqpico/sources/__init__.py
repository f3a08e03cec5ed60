"""Third-party sources and tools: pinned, fetched once into the cache, and then used offline."""
