"""Each example checks itself against plain PyTorch. The manual's code runs too."""

import re
import runpy
from pathlib import Path

import pytest

pytest.importorskip("torch")
PACKAGE = Path(__file__).parents[1]


@pytest.mark.parametrize("name", ["route_tokens", "edges_to_csr"])
def test_an_example_agrees_with_pytorch(name, capsys):
    runpy.run_path(str(PACKAGE / "examples" / f"{name}.py"), run_name="__main__")
    assert "the same as PyTorch's" in capsys.readouterr().out


def test_the_manuals_code_runs():
    blocks = re.findall(r"```python\n(.*?)```", (PACKAGE.parent / "docs" / "python.md").read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})
