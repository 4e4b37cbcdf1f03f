"""Changes to the user's own settings file, which keep the rest of it as it was written."""

from wellworn.interfaces.setup.documents import SettingsFile, write_atomically
from wellworn.settings import user_file


def read(name: str) -> object:
    """The value in the file, whatever the environment says; None if there is none."""
    return SettingsFile.read(user_file()).get([name])


def write(name: str, value: object) -> None:
    document = SettingsFile.read(user_file())
    document.put([name], value)
    write_atomically(user_file(), document.content or b"")
