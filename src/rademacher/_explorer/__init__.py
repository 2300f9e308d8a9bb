"""The local web page. It draws what these modules send, and they ask the library for every figure."""
