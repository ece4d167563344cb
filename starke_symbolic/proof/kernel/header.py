"""What every certificate starts with."""

from typing import Literal

from msgspec import Struct

FORMAT: Literal["starke-certificate"] = "starke-certificate"
VERSION: Literal[2] = 2


class Header(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, tag_field="claim"):
    """A subclass is one kind of claim, and its tag is the value of the key "claim"."""

    format: Literal["starke-certificate"] = FORMAT
    version: Literal[2] = VERSION
