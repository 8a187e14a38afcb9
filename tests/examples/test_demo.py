"""scripts/demo, and the README's quotes from it."""

import configparser
import os
import subprocess
from pathlib import Path

import pytest
from provenance.workspace import MAJOR

ROOT = Path(__file__).parents[2]
DEMOS = configparser.ConfigParser(interpolation=None)
DEMOS.read(ROOT / "examples/demo/demos.ini")


def demo(tools, topic):
    command = [ROOT / "scripts/demo", "--bin", tools, topic]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("topic", DEMOS.sections())
def test_the_result_is_the_one_described(topic):
    done = demo(os.environ["PROVENANCE_BIN"], topic)
    assert done.returncode == 0 and f"== {topic}" in done.stdout, done.stderr


def test_stock_in_place_of_patched_fails():
    stock = subprocess.check_output([f"llvm-config-{MAJOR}", "--bindir"], text=True).strip()
    done = demo(stock, "cse")
    assert done.returncode == 1 and "cse: patched should print" in done.stderr


@pytest.mark.parametrize("topic", DEMOS.sections())
def test_the_readme_quotes_the_demo(topic):
    readme = " ".join((ROOT / "README.md").read_text().split())
    for key in ("input", "stock", "patched"):
        assert DEMOS[topic][key] in readme
