"""Whether other machines may reach a file: over a network, or through a folder that is synced."""

import re
import subprocess
import sys
from pathlib import Path

_NETWORK = re.compile(
    r"nfs\d?|cifs|smb\w*|afpfs|webdav|davfs|9p|afs|ceph|lustre|gpfs|beegfs|vboxsf|drvfs"
    r"|fuse\.(?:sshfs|rclone|glusterfs|s3fs|gcsfuse|ceph\S*)"
)
_SYNCED = re.compile(
    r"(?:Dropbox|OneDrive|Google ?Drive|Nextcloud|ownCloud)(?:[ -].*)?"
    r"|My Drive|iCloud ?Drive|Mobile Documents|CloudStorage"
)
_MOUNT = re.compile(r"(?m)^.*? on (/.*?) (?:type (\S+) \(|\((\w+)[,)])")
_REMOTE_DRIVE = 4


def shared_by(path: Path) -> str:
    """Why the file is shared, as in "is on a network file system"; empty for a local disk."""
    if synced := next((part for part in path.parent.parts if _SYNCED.fullmatch(part)), None):
        return f"is in a synced folder, {synced}"
    return "is on a network file system" if _is_remote(path) else ""


def _is_remote(path: Path) -> bool:
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(path.anchor) == _REMOTE_DRIVE)
    kinds = {Path(found[1]): found[2] or found[3] for found in _MOUNT.finditer(_mounts())}
    nearest = next((folder for folder in path.parents if folder in kinds), None)
    return nearest is not None and bool(_NETWORK.fullmatch(kinds[nearest]))


def _mounts() -> str:
    """What `mount` prints, which has one of two forms on Linux, macOS and the BSDs."""
    program = next((each for each in ("/sbin/mount", "/bin/mount") if Path(each).exists()), "mount")
    try:
        done = subprocess.run([program], capture_output=True, timeout=5, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")
