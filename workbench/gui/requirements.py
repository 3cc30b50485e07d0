"""Whether a window can open here. Qt aborts the process when it cannot, so this is asked first."""

import ctypes
import os
import sys

from workbench.core.errors import WorkbenchError

# The libraries that Qt's wheels leave to the system, and Debian's package for each.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}


def _platform() -> str:
    """Qt's platform plug-in on Linux, or "" where there is no display."""
    shown = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb" if os.environ.get("DISPLAY") else ""
    return os.environ.get("QT_QPA_PLATFORM") or shown


def has_display() -> bool:
    return not sys.platform.startswith("linux") or _platform() not in ("", "offscreen", "minimal")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_window_can_open() -> None:
    if not sys.platform.startswith("linux"):
        return
    if not _platform():
        raise WorkbenchError(
            "There is no display to open a window on. `workbench --help` lists what works without one."
        )
    needed = _ALWAYS | (_FOR_X11 if _platform() == "xcb" else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise WorkbenchError(
            f"The window needs system libraries. On Debian or Ubuntu:\n  sudo apt-get install {' '.join(missing)}"
        )
