"""What git am --3way does, on any commit and without a work tree."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .checkout import Checkout, Conflict
from .merger import Merger, Misfit
from .patches import Patch
from .process import output

MAIL_START = re.compile(r"^(?=From \w{40,} Mon Sep 17 00:00:00 2001$)", re.MULTILINE)
AUTHOR = {"Author": "GIT_AUTHOR_NAME", "Email": "GIT_AUTHOR_EMAIL", "Date": "GIT_AUTHOR_DATE"}


@dataclass(frozen=True)
class Mail:
    author: dict[str, str]  # As variables for git.
    message: str
    diff: str


class Committer:
    def __init__(self, checkout: Checkout, merger: Merger) -> None:
        self.checkout = checkout
        self._merger = merger
        self._mails: dict[str, Mail] = {}
        signs = checkout.git("config", "--type=bool", "--default=false", "commit.gpgSign")
        self._signing = ["-S"] if signs == "true" else []

    def commit(self, parent: str, patch: Patch) -> str:
        """Commits each mail of the patch that changes something, and returns the tip."""
        for mail in map(self._read, filter(None, MAIL_START.split(patch.text))):
            try:
                tree = self._merger.apply_or_merge(parent, mail.diff)
            except Misfit as misfit:
                raise Conflict.of(patch, self.checkout, str(misfit)) from None
            if tree != self.checkout.tree_of(parent):
                parent = output(
                    "git", "commit-tree", *self._signing, "-p", parent, tree,
                    cwd=self.checkout.path, stdin=mail.message, env=os.environ | mail.author,
                ).strip()
        return parent

    def _read(self, text: str) -> Mail:
        if text not in self._mails:
            with tempfile.TemporaryDirectory() as folder:
                files = [Path(folder) / name for name in ("body", "diff")]
                head = self.checkout.git("mailinfo", "-k", *map(str, files), stdin=text)
                body, diff = (os.fsdecode(file.read_bytes()) for file in files)
            fields = dict(re.findall(r"^(\w+): (.*)", head, re.MULTILINE))
            author = {name: fields[key] for key, name in AUTHOR.items() if key in fields}
            message = self.checkout.git("stripspace", stdin=f"{fields.get('Subject')}\n\n{body}")
            self._mails[text] = Mail(author, f"{message}\n", diff)
        return self._mails[text]
