"""Language codes as providers want them."""


def base_language(code: str) -> str:
    """`en-US` and `en_us` are both `en`."""
    return code.lower().replace("_", "-").partition("-")[0]
