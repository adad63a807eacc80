"""The command line shares a build between two processes, however the system starts them."""

import multiprocessing
import subprocess
import sys

import pytest

PROGRAM = """
import multiprocessing, sys
from dicebook.cli import main
multiprocessing.set_start_method(sys.argv.pop(1))
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_two_processes_write_the_same_bytes_as_one(small, tmp_path, method):
    options = ["--seed=1", "--rounds=12", "--set=rerolls=1", f"--out={tmp_path}"]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, method, "build", *options], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    for file in small.files:
        assert (tmp_path / file.name).read_bytes() == file.read_bytes()


@pytest.mark.slow
def test_a_refusal_in_the_second_process_is_one_message(tmp_path):
    options = ["--rounds=10000", "--set=low=5", "--layout=rounds", f"--out={tmp_path}"]
    done = subprocess.run(
        [sys.executable, "-m", "dicebook", "build", *options], capture_output=True
    )
    assert done.returncode == 2
    assert done.stderr.count(b"\n") == 1
    assert b"play fewer rounds" in done.stderr


def test_the_first_process_has_no_need_of_the_reader():
    program = "import sys, dicebook.api.build; sys.exit('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
