dockerized = True


def is_dockerized() -> bool:
    return dockerized
