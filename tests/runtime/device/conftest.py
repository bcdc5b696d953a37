import pytest

from unseen.device import board


@pytest.fixture
def fake_board(tmp_path, monkeypatch):
    """Gives this process a made-up /proc and /etc."""

    def become(model="", compatible="", memory_mb=7620, release=""):
        tree = tmp_path / "fake-root" / "proc" / "device-tree"
        tree.mkdir(parents=True)
        (tree / "model").write_text(f"{model}\0")
        (tree / "compatible").write_text("".join(f"{name}\0" for name in compatible.split()))
        (tree.parent / "meminfo").write_text(f"MemTotal:  {memory_mb * 1024} kB\nMemFree: 1 kB\n")
        (etc := tree.parents[1] / "etc").mkdir()
        (etc / "nv_tegra_release").write_text(release)
        monkeypatch.setattr(board, "ROOT", etc.parent)
        return board.this_board()

    return become
