"""The native back end: IR to LLVM text, to machine code, to calls from Python. It needs the extra `native`."""
