"""Run the page's jobs. Each gets a `Request`, and finds its files in the current folder."""

import gc
from importlib import import_module

import msgspec

from page.bar import Bar, Tell
from page.fixes import problem_of
from page.request import Request

gc.set_threshold(5_000_000)  # a workbook is many small objects that all stay alive


def run(job: str, request: str, tell: Tell) -> str:
    """Do a job, and give {"result": ...} or {"problem": ...}. A file's bytes are in base64.

    `job` names a module of this package and its function, as in "games.describe". The module is
    imported only now, so that the first answers do not wait for the marker to load.
    """
    module, function = job.split(".")
    try:
        work = getattr(import_module(f"page.{module}"), function)
        answer = {"result": work(msgspec.json.decode(request, type=Request), Bar(tell))}
    except Exception as error:
        answer = {"problem": problem_of(error)}
    return msgspec.json.encode(answer, enc_hook=str).decode()
