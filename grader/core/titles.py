"""An exercise's default title. It is apart from `exercise`, so that listing needs no NumPy."""


def title_from(name: str) -> str:
    return name.replace("-", " ").capitalize()
