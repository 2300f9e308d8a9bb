"""What the classes share, and the methods behind their exact means."""
