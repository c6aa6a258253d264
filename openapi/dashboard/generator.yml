# The generator sends only JSON, forms and bytes, so it is told to treat these as bytes.
content_type_overrides:
  application/x-ndjson: application/octet-stream
  image/svg+xml: application/octet-stream
  message/rfc822: application/octet-stream
  text/plain: application/octet-stream
