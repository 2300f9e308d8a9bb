"""One model's errors, scores and certificates, and which rows each comes from."""
