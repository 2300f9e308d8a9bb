"""How far can the true error lie above the training error?"""
