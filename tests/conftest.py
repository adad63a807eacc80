import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # the tests make many small objects, as a command does
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a worker already


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")
    parser.addoption("--only-slow", action="store_true", help="run only what --slow adds")


def is_quick(item):
    if not (slow := item.get_closest_marker("slow")):
        return True
    if "every" in slow.kwargs:
        return max(item.callspec.indices.values()) % slow.kwargs["every"] == 0
    return any(word in item.callspec.id for word in slow.kwargs.get("keep", ()))


def pytest_collection_modifyitems(config, items):
    if config.getoption("--slow"):
        return
    wants_quick = not config.getoption("--only-slow")
    config.hook.pytest_deselected(items=[item for item in items if is_quick(item) != wants_quick])
    items[:] = [item for item in items if is_quick(item) == wants_quick]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI a skipped test is a failed one, unless it needs the Excel cases and there are none."""
    report = yield
    if (
        report.skipped
        and os.environ.get("CI")
        and "DICEBOOK_EXCEL_CASES" not in str(report.longrepr)
    ):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """`dicebook.build` with seed 1, once for each set of arguments. Leave its files as they are."""
    import dicebook

    done = {}

    def build(game="difference", **options):
        key = repr((game, sorted(options.items())))
        if key not in done:
            folder = tmp_path_factory.mktemp("built")
            done[key] = dicebook.build(game, out=folder, **{"seed": 1, **options})
        return done[key]

    return build


@pytest.fixture(scope="session")
def small(built):
    """The assignment at its smallest."""
    return built(rounds=12, settings={"rerolls": 1})
