import errno
import os
import stat
import subprocess
import sys

import pytest

from core import Contents, Scene, read_contents, write_contents
from core.files import atomic
from core.files.atomic import write_atomically

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "work.marginlab"
    path.write_bytes(b"earlier")
    return path


def assert_unharmed(path):
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"


def test_saving_replaces_the_file_and_leaves_nothing_else(earlier):
    write_contents(earlier, Contents(Scene().with_svm(C=3.0)))
    assert read_contents(earlier).scene.svm.C == 3
    assert list(earlier.parent.iterdir()) == [earlier]


@posix
def test_permissions_and_links_are_kept(earlier):
    earlier.chmod(0o640)
    link = earlier.with_name("link")
    link.symlink_to(earlier.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (earlier.read_bytes(), stat.S_IMODE(earlier.stat().st_mode)) == (b"new", 0o640)


def test_a_full_disk_harms_no_earlier_file(earlier, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*work\.marginlab"):
        write_atomically(earlier, b"new")
    assert_unharmed(earlier)


@posix
def test_a_write_that_the_system_cuts_short_harms_no_earlier_file(earlier):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_atomically(earlier, bytes(2**21))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_unharmed(earlier)


@posix
@pytest.mark.parametrize("locked", ["folder", "file"])
def test_what_is_read_only_stays_so(earlier, locked):
    if os.geteuid() == 0:
        pytest.skip("root may write anywhere")
    path = earlier.parent if locked == "folder" else earlier
    path.chmod(0o500)
    with pytest.raises(PermissionError, match=r"work\.marginlab"):
        write_atomically(earlier, b"new")
    path.chmod(0o700)
    assert_unharmed(earlier)


def test_a_folder_is_not_replaced(earlier):
    with pytest.raises(OSError, match=earlier.parent.name):
        write_atomically(earlier.parent, b"new")
    assert_unharmed(earlier)


def test_the_draft_of_a_killed_save_goes_with_the_next_save_of_that_file(earlier):
    dying = (
        "import os, runpy, sys; os.fsync = lambda _: os._exit(1); "
        "runpy.run_path(sys.argv[1])['write_atomically'](sys.argv[2], b'new')"
    )
    subprocess.run([sys.executable, "-c", dying, atomic.__file__, earlier], check=False)
    write_atomically(other := earlier.with_name("other"), b"other")
    assert (len(list(earlier.parent.glob(".*.tmp"))), earlier.read_bytes()) == (1, b"earlier")
    write_atomically(earlier, b"new")
    assert set(earlier.parent.iterdir()) == {earlier, other}
