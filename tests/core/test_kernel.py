import os
import shutil
import subprocess
import sys
from pathlib import Path

import workbench.core

CALLER = """
from workbench.core.kernel import kernel
from workbench.dsp.callee import callee

@kernel
def caller():
    return callee()

print(caller(), sum(caller.stats.cache_hits.values()))
"""


def test_a_cached_kernel_is_reused_until_one_that_it_calls_changes(tmp_path):
    package = tmp_path / "workbench"
    shutil.copytree(Path(workbench.core.__file__).parent, package / "core")
    (package / "dsp").mkdir()
    (package / "__init__.py").touch()
    (package / "dsp/caller.py").write_text(CALLER)

    def result_and_hits():
        command, environment = [sys.executable, "-B", "-m", "workbench.dsp.caller"], os.environ | {"PYTHONPATH": "."}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    for value in "12":
        source = f"from workbench.core.kernel import kernel\n@kernel\ndef callee():\n    return {value}\n"
        (package / "dsp/callee.py").write_text(source)
        assert [result_and_hits(), result_and_hits()] == [[value, "0"], [value, "1"]]
