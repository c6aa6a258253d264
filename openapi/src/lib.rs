//! The checks that hold the service to `openapi.json`. They are all in `tests/`.
