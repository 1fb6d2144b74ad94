"""The marker that asks for a default."""

import enum


class DefaultType(str, enum.Enum):
    Default = "Default"


Default = DefaultType.Default
"""As an action, lets the solver's own rule decide. As a data function, stands for the environment's usual one."""


def is_default(value: object) -> bool:
    # The type test keeps arrays away from `==`.
    return isinstance(value, str) and value == Default
