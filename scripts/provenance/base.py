"""Getting the pinned LLVM release, as the first commit of llvm-project/."""

import configparser
import hashlib
import re
import shutil
import tempfile
from pathlib import Path

from .patches import Patch
from .process import Failure, git, output, run, say
from .workspace import PATCHES, Workspace, install_packages, read_pin

BASE = "refs/tags/base"
PIN = """\
# The release that the series applies to.
[base]
version = {version}
tag = llvmorg-{version}
debian-source = llvm-toolchain-{major}/trixie

# A tarball must have one of these SHA-256 hashes.
[tarballs]
{tarballs}
# Every source, git included, must have these git tree ids. Tarballs leave out
# some of git's own files, so the id of the whole tree differs between sources.
[trees]
{trees}"""


def _download(package: str, folder: Path) -> Path:
    """Gets a source package from the system's Debian mirror, with apt state of its own."""
    if not Path("/etc/debian_version").exists():
        raise Failure("this is not Debian. Name LLVM's source with --source.")
    install_packages("xz-utils")
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    if not output(*query):
        run("apt-get", "update")
    mirrors = output(*query).split()
    if not mirrors:
        raise Failure("apt knows no Debian mirror. Name LLVM's source with --source.")

    for part in ("lists/partial", "cache", "parts"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "sources.list").write_text(f"deb-src {mirrors[0]} {package.split('/')[1]} main\n")
    apt = [
        "apt-get",
        f"-oDir::Etc::sourcelist={folder}/sources.list",
        f"-oDir::Etc::sourceparts={folder}/parts",
        f"-oDir::State::lists={folder}/lists",
        f"-oDir::Cache={folder}/cache",
    ]
    run(*apt, "update")
    run(*apt, "source", "--download-only", "--tar-only", package, cwd=folder)
    return max(folder.glob("*.orig.tar.*"), key=lambda file: file.stat().st_size)


def _import_tarball(tarball: Path, hashes: list[str] | None, tree: Path) -> str:
    with tarball.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if hashes is not None and found not in hashes:
        raise Failure(
            f"{tarball} has the SHA-256 hash {found}, but patches/base expects "
            f"{' or '.join(hashes)}. Get the file again, or name another with --source."
        )
    say(f"Unpacking {tarball.name}")
    run("tar", "--extract", "--no-same-owner", "--strip-components=1", "-f", tarball, "-C", tree)
    say("Committing the base")
    # Streaming all files into one pack is much faster than an object for each.
    git(tree, "-c", "core.bigFileThreshold=1", "-c", "core.compression=1", "add", "-Af")
    return found


def _import_tag(source: str, tag: str, tree: Path) -> None:
    url = str(Path(source).resolve()) if Path(source).exists() else source
    run("git", "fetch", "--depth=1", "--no-tags", "--", url, f"refs/tags/{tag}", cwd=tree)
    git(tree, "read-tree", "--reset", "-u", "FETCH_HEAD")


def import_release(
    source: str, version: str, tag: str, hashes: list[str] | None, folder: Path
) -> dict[str, str]:
    """Makes a repository with one commit. Returns the tarball's name and hash, if it was one."""
    git(folder, "init", "--quiet", "--initial-branch=series")
    tarballs = {}
    if Path(source).is_file():
        tarballs[Path(source).name] = _import_tarball(Path(source).resolve(), hashes, folder)
    else:
        _import_tag(source, tag, folder)
    git(folder, "commit", "--quiet", "--message", f"LLVM {version}")
    git(folder, "update-ref", BASE, "HEAD")
    return tarballs


def _tree_id(tree: Path, folder: str) -> str:
    return git(tree, "ls-tree", "--object-only", BASE, folder).strip()


def write_pin(tree: Path, version: str, tarballs: dict[str, str]) -> None:
    """Makes patches/base describe the base that the tree has."""
    hashes = {re.sub(r"[^\w.+-]", "_", name): found for name, found in tarballs.items()}
    trees = {folder: _tree_id(tree, folder) for folder in read_pin()["trees"]}
    text = PIN.format(
        version=version,
        major=version.split(".")[0],
        tarballs="".join(f"{name} = {found}\n" for name, found in hashes.items()),
        trees="".join(f"{folder} = {found}\n" for folder, found in trees.items()),
    )
    (PATCHES / "base").write_text(text, encoding="utf-8")


def _verify(pin: configparser.ConfigParser, tree: Path, name: str, step: str) -> None:
    for folder, expected in pin["trees"].items():
        found = _tree_id(tree, folder)
        if found != expected:
            raise Failure(
                f"{name} is not LLVM {pin['base']['version']}: {folder} has the hash "
                f"{found or 'of nothing'}, but patches/base expects {expected}. {step}"
            )


def ensure_base(workspace: Workspace, source: str | None) -> None:
    """Creates the tree if there is none."""
    pin = read_pin()
    if workspace.tree.exists():
        step = "Move it away, and run the command again."
        if not (workspace.tree / ".git").exists():
            raise Failure(f"{workspace.tree} is not a git repository. {step}")
        _verify(pin, workspace.tree, f"the base of {workspace.tree}", step)
    else:
        _create_tree(workspace, pin, source)
    # The user's git must see the same bytes as the scripts' does.
    git(workspace.tree, "config", "core.autocrlf", "false")
    # The tests of the Python bindings leave these behind, and a tarball has no .gitignore.
    exclude = workspace.tree / ".git/info/exclude"
    exclude.parent.mkdir(exist_ok=True)
    with exclude.open("a+b") as file:
        file.seek(0)
        if b"__pycache__/" not in file.read():
            file.write(b"\n__pycache__/\n")


def _create_tree(workspace: Workspace, pin: configparser.ConfigParser, source: str | None) -> None:
    """The tree gets its name only once it is complete."""
    partial = workspace.tree.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    source = source or str(_download(pin["base"]["debian-source"], workspace.folder / "download"))
    hashes = list(pin["tarballs"].values())
    import_release(source, pin["base"]["version"], pin["base"]["tag"], hashes, partial)
    _verify(pin, partial, source, "Name another source with --source.")
    partial.rename(workspace.tree)


def tree_with(repository: Path, patches: list[Patch]) -> str:
    """Returns the git tree of the base with the patches. Nothing is checked out."""
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        git(repository, "read-tree", BASE, index=index)
        texts = "".join(patch.text for patch in patches)
        git(repository, "apply", "--cached", "--allow-empty", stdin=texts, index=index)
        return git(repository, "write-tree", index=index).strip()
