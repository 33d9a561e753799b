"""The release's number, which every level records."""

RELEASE = "0.2.0"
