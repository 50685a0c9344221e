"""Here, so that the tools need not import the package above them."""

VERSION = "0.1.0"
