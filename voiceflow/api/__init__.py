"""HTTP routes, sign-in and OpenAPI."""
