"""The release's number, which every level records."""

RELEASE = "0.1.0"
