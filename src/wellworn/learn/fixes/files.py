"""Moved to `wellworn.learn.files`."""

from wellworn.learn.files import PATH_KEYS, edited_files, is_file_tool, is_shell, text_argument

__all__ = ["PATH_KEYS", "edited_files", "is_file_tool", "is_shell", "text_argument"]
