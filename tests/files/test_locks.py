import threading
from datetime import timedelta

import pytest
from repairforge.files import locks
from repairforge.files.folder import Folder
from repairforge.schemas import RepairforgeError

FOLDER = Folder.at("s3://store/corpus")


@pytest.fixture(autouse=True)
def move_to(monkeypatch, tmp_path):
    """Machines differ in their caches."""

    def move(machine):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / machine))

    move("first")
    return move


def write(folder=FOLDER):
    with locks.exclusive(folder):
        pass


def leave_a_lease():
    with locks.exclusive(FOLDER):
        (lease,) = FOLDER.entries()
    FOLDER.write(lease, b"")


@pytest.mark.parametrize("machine", ["first", "second"])
def test_a_bucket_has_one_writer_at_a_time(bucket, move_to, machine):
    with locks.exclusive(FOLDER):
        held = list(FOLDER.entries())
        move_to(machine)
        with pytest.raises(RepairforgeError, match="Another run is writing"):
            write()
        assert list(FOLDER.entries()) == held
        write(Folder.at("s3://store/other"))
    write()
    assert not FOLDER.entries()


def test_a_killed_run_is_taken_up_at_once_on_its_machine_and_later_on_another(
    bucket, move_to, monkeypatch
):
    leave_a_lease()
    write()
    leave_a_lease()
    move_to("second")
    with pytest.raises(RepairforgeError, match="try again in 2 minutes"):
        write()
    monkeypatch.setattr(locks, "_LAPSE", timedelta(0))
    write()
    assert not FOLDER.entries()


def test_a_lease_is_renewed(bucket, monkeypatch):
    monkeypatch.setattr(locks, "_RENEWAL", timedelta(seconds=0.02))
    with locks.exclusive(FOLDER):
        (lease,) = FOLDER.entries()
        FOLDER.remove(lease)
        assert any(threading.Event().wait(0.02) or FOLDER.exists(lease) for _ in range(1500))
