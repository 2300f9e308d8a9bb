"""What figures are made of. matplotlib is imported only to draw one."""
