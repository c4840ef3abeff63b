"""The release, for the build and for exports."""

VERSION = "0.1.0"
