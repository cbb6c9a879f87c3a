import pytest

from tests.workbench.fakes import assert_log_rebuilds, open_bench


@pytest.fixture
def start(tmp_path):
    """Opens a workbench on some text. Whatever a test does, the log alone must rebuild the translations."""
    opened = []

    def start(text, *arguments, name="text.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        opened.append(open_bench(tmp_path / name, *arguments, **options))
        return opened[-1]

    yield start
    for bench in opened:
        assert_log_rebuilds(bench.job)
        if bench.job.events[-1].kind != "close":
            bench.close()
