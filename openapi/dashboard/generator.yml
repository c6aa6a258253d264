# The generator does not know JSON Lines, so it is told to treat exports as bytes.
content_type_overrides:
  application/x-ndjson: application/octet-stream
