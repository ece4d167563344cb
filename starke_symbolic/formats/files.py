"""Reading and writing whole files."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from starke_symbolic import limits
from starke_symbolic.errors import InputError

FilePath = str | os.PathLike[str]


def read_text(path: FilePath) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            limits.FILE_BYTES.enforce(os.fstat(file.fileno()).st_size)
            text = file.read(limits.FILE_BYTES.most + 1)
    except FileNotFoundError:
        raise InputError(f"no such file: {path}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    limits.FILE_BYTES.enforce(len(text))
    return text


def write_files(contents: Mapping[FilePath, str | bytes]) -> None:
    """Replace no file until every one of them has been written in full beside its place."""
    path: FilePath = ""
    try:
        with ExitStack() as folders:
            drafts = {}
            for path, content in contents.items():
                place = Path(path).resolve()
                if place.exists() and not place.is_file():
                    raise InputError(f"cannot write {path}: it is not a regular file")
                folder = folders.enter_context(tempfile.TemporaryDirectory(dir=place.parent))
                drafts[path] = draft = Path(folder, place.name)
                draft.write_bytes(content.encode() if isinstance(content, str) else content)
            for path, draft in drafts.items():
                draft.replace(Path(path).resolve())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
