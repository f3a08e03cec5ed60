"""Gets figures in: run folders by name, and other people's logs."""
