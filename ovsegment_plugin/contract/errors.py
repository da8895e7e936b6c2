"""The one error that is the user's to fix."""

from __future__ import annotations

import errno


class InputError(Exception):
    """Bad input. The message is one sentence that names the file, the cause and the remedy."""


def phrase(text: str) -> str:
    """Marks a part of a message, so that `make translations` finds it."""
    return text


def explain(error: InputError | OSError) -> str:
    """The sentence for the user, also for a file that the system will not read or write."""
    if isinstance(error, InputError):
        return str(error)
    if error.filename and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return (
            f"{error.filename} cannot be written ({error.strerror}); free some space or write "
            "elsewhere."
        )
    return (
        f"{error.filename or 'A file'} cannot be used ({error.strerror or error}); check its "
        "name and permissions, and that no other program has it open."
    )
