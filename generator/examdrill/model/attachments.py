"""What a sheet's own files may be. They can come from a stranger's set file."""

import re
from collections.abc import Mapping

MAX_FILES = 10
MAX_LENGTH = 20_000_000
SCRIPT = ".R"

# No folder, no hidden file, and no ending that a system or an editor runs when it is opened.
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}\.(csv|R)")
# The tables of a class, and the devices of Windows.
_TAKEN = re.compile(r"responses|grades|(con|prn|aux|nul|com\d|lpt\d)\.")
# These could hide a line of a script from someone who reads it first.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(
    r'(?:^|[,;\t])[ "]*(?:[=@]|[-+](?![0-9.]*(?:[eE][-+]?[0-9]+)?"?(?:,|$)))', re.MULTILINE
)


def require_harmless(files: Mapping[str, str]) -> None:
    """Raises ValueError, saying which file is at fault."""
    if len(files) > MAX_FILES:
        raise ValueError(f"a sheet has at most {MAX_FILES} files")
    for name, text in files.items():
        if not _NAME.fullmatch(name) or _TAKEN.match(name):
            raise ValueError(
                f"{name[:60]!a} cannot name a sheet's file, which needs a plain name such as "
                "data.csv or exhibits.R"
            )
        if len(text) > MAX_LENGTH:
            raise ValueError(f"{name} has over {MAX_LENGTH:,} characters")
        if _UNSEEN.search(text):
            raise ValueError(f"{name} has a control character other than a tab or a line feed")
        if not name.endswith(SCRIPT) and _FORMULA.search(text):
            raise ValueError(f"{name} has a cell that a spreadsheet would run as a formula")
