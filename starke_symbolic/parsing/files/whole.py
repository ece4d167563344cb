"""Reading and writing whole files."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from starke_symbolic import limits
from starke_symbolic.errors import InputError

FilePath = str | os.PathLike[str]

NOT_TEXT = {
    **dict.fromkeys(
        (".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), "it is a spreadsheet; save the sheet as CSV"
    ),
    **dict.fromkeys(
        (".joblib", ".pkl", ".pickle", ".skops", ".pt", ".pth"),
        "it is a saved Python object, and loading one can run code; load it yourself in Python, "
        "and pass the model or the data",
    ),
    **dict.fromkeys(
        (".npy", ".npz", ".mat", ".h5", ".parquet", ".feather", ".rds", ".rdata"),
        "it is a binary file of arrays; save it as CSV, or load it in Python and pass the array",
    ),
    **dict.fromkeys((".gz", ".bz2", ".xz", ".zip"), "it is compressed; unpack it first"),
}


def read_text(path: FilePath) -> str:
    """The name - stands for standard input: its descriptor, as a child loses `sys.stdin`."""
    if path == "-" and sys.__stdin__ is None:
        raise InputError("cannot read standard input: it is closed")
    if cause := NOT_TEXT.get(Path(path).suffix.lower()):
        raise InputError(f"cannot read {path}: {cause}")
    try:
        with open(0 if path == "-" else path, encoding="utf-8-sig", closefd=path != "-") as file:
            limits.FILE_BYTES.enforce(os.fstat(file.fileno()).st_size)
            text = file.read(limits.FILE_BYTES.most + 1)
    except FileNotFoundError:
        raise InputError(f"no such file: {path}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; if it is text, save it as UTF-8") from None
    limits.FILE_BYTES.enforce(len(text))
    return text


def write_files(contents: Mapping[FilePath, str | bytes]) -> None:
    with replacing(contents):
        pass


@contextmanager
def replacing(contents: Mapping[FilePath, str | bytes]) -> Iterator[None]:
    """Write each file in full beside its place, and move them in only if the block succeeds."""
    with ExitStack() as folders:
        moves = []
        for path, content in contents.items():
            place = destination(path)
            with _writing(path):
                folder = folders.enter_context(tempfile.TemporaryDirectory(dir=place.parent))
                draft = Path(folder, place.name)
                _write_draft(draft, content, place)
            moves.append((path, draft, place))
        yield
        for path, draft, place in moves:
            with _writing(path):
                draft.replace(place)


def destination(path: FilePath) -> Path:
    """Where the path's links lead, if a file can be written there."""
    with _writing(path):
        place = Path(os.path.realpath(path))
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise InputError(f"cannot write {path}: it is not a regular file")
        if not place.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {place.parent}")
        if not os.path.basename(path):
            raise InputError(f"cannot write '{path}': it lacks a file's name")
        if not os.access(place.parent, os.W_OK):
            raise InputError(f"cannot write {path}: its folder is read-only")
    return place


def _write_draft(draft: Path, content: str | bytes, place: Path) -> None:
    with draft.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        # Some file systems admit to being full only now.
        os.fsync(file.fileno())
    if place.exists():
        old = place.stat()
        if hasattr(os, "chown"):
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
        shutil.copymode(place, draft)


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
