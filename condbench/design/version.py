"""The release, for the build and for exports."""

VERSION = "0.2.0"
