"""Does this installation give the known answers?"""
