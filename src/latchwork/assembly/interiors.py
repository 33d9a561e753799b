"""Old name."""


class Interiors:
    pass
