"""How the arguments of scripts/check select tests."""

import importlib
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
check = importlib.import_module("provenance.check")


@pytest.fixture
def select(tmp_path, monkeypatch):
    files = {
        "mlir/lib/Pass.cpp": "",
        "mlir/test/lib/TestPass.cpp": "",
        "mlir/test/Transforms/pass.mlir": "",
        "mlir/unittests/PassTest.cpp": "TEST_F(PassTest, Runs) {}\n",
    }
    for name, text in files.items():
        (tmp_path / "llvm-project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "llvm-project" / name).write_text(text)
    patch = importlib.import_module("provenance.patches").Patch(
        "topic/a.patch", "".join(f"+++ b/{name}\n" for name in files)
    )
    monkeypatch.setattr(check, "read_series", lambda: [patch])
    return lambda *names: check.select(list(names), check.Workspace(tmp_path))


def test_a_topic_selects_the_tests_of_its_patches(select):
    assert select("topic") == check.Selection({Path("Transforms/pass.mlir")}, {"*PassTest*"})


@pytest.mark.parametrize("name", ["Transforms/pass.mlir", "mlir/test/Transforms/pass.mlir"])
def test_a_file_selects_itself(select, name):
    assert select(name) == check.Selection({Path("Transforms/pass.mlir")})


@pytest.mark.parametrize("name", ["nothing", "mlir/lib/Pass.cpp"])
def test_anything_else_is_an_error(select, name):
    with pytest.raises(check.Failure, match="neither a test nor one of the topics"):
        select(name)
