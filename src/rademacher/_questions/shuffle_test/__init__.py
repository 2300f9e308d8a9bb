"""Does a model score better than it would on noise?"""
