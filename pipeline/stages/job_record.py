"""The output folder's note of the Dataflow job that writes it. A job can outlive its launcher."""

import shlex
from typing import NamedTuple

from ...files.folder import Folder
from ...schemas import RepairforgeError

JOB_RECORD = ".dataflow-job.json"


class JobRecord(NamedTuple):
    id: str
    project: str
    region: str

    @classmethod
    def find(cls, out: Folder) -> "JobRecord | None":
        if not out.exists(JOB_RECORD):
            return None
        try:
            stored = out.read_json(JOB_RECORD)
            return cls(*(str(stored[field]) for field in cls._fields))
        except (KeyError, TypeError):
            raise RepairforgeError(f"{out}/{JOB_RECORD} is damaged. Remove it.") from None

    @staticmethod
    def forget(out: Folder) -> None:
        out.remove(JOB_RECORD)

    def save(self, out: Folder) -> None:
        out.write_json(JOB_RECORD, self._asdict())

    @property
    def console(self) -> str:
        page = f"dataflow/jobs/{self.region}/{self.id}?project={self.project}"
        return f"https://console.cloud.google.com/{page}"

    @property
    def cancel_command(self) -> str:
        place = (f"--project={self.project}", f"--region={self.region}")
        return shlex.join(("gcloud", "dataflow", "jobs", "cancel", self.id, *place))


def require_no_recorded_job(out: Folder) -> None:
    """For a run that is not on Dataflow, and so cannot ask whether the job has ended."""
    if job := JobRecord.find(out):
        raise RepairforgeError(
            f"The Dataflow job {job.id} may still be writing {out}: {job.console}\n"
            f"Go on with the Dataflow runner, or remove {out}/{JOB_RECORD} once the job has ended."
        )
