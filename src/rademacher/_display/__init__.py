"""Text, figures and pages. It knows no question, and computes no statistic."""
