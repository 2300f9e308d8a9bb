"""From a grid and its roles to a checked table, in whatever shape it came."""
