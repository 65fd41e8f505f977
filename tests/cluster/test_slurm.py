"""The scripts in jobs/, under the Slurm that scripts/private-slurm starts."""

import os
import re
import shutil
import signal
import subprocess
import time

import pytest
from conftest import ranks_in, wait_for

pytestmark = [
    pytest.mark.slurm,
    pytest.mark.skipif("CYCLOTOME_PRIVATE_SLURM" not in os.environ, reason="needs its own Slurm"),
]

QUICK = "exponents: [89, 97]\ntest: {method: lucas_lehmer}"
SLOW = "exponents: [44497, 44501]\ntest: {method: lucas_lehmer}\ncheckpoint_seconds: 0.2"


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


class Job:
    """Submits a copy of jobs/, edited as a user would: its #SBATCH lines and its environment."""

    def __init__(self, cyclotome, script, deck, *options, environment=""):
        self.cyclotome = cyclotome
        jobs = shutil.copytree(cyclotome.inputs.parent / "jobs", cyclotome.folder / "my jobs")
        path = jobs / f"{script}.sbatch"
        text = re.sub("#SBATCH --gpus.*\n", "", path.read_text())
        path.write_text(text.replace("nodes=4", "nodes=1").replace("per-node=4", "per-node=2"))
        with open(jobs / "environment.sh", "a") as file:
            print(f"PATH={cyclotome.build}:$PATH\n{environment}", file=file)
        place = f"--chdir={cyclotome.folder}"
        arguments = [path, f"./{cyclotome.deck(deck)}", "--set", "device=auto"]
        self.id = slurm("sbatch", "--parsable", place, *options, *arguments)

    def field(self, name):
        return re.search(rf"\b{name}=(\S+)", slurm("scontrol", "show", "job", self.id))[1]

    def log(self):
        path = self.cyclotome.folder / f"slurm-{self.id}.out"
        return path.read_text() if path.exists() else ""

    def state(self):
        state = self.field("JobState")
        assert "held" not in self.field("Reason")
        if state == "PENDING" and self.field("Reason") == "BeginTime":
            # A requeued job waits two minutes, and cannot start in the second that it ended.
            time.sleep(1.1)
            subprocess.run(["scontrol", "update", f"JobId={self.id}", "StartTime=now"], check=False)
        return state

    def has_ended(self):
        return self.state() not in ("PENDING", "RUNNING", "COMPLETING")

    def finish(self):
        wait_for(self.has_ended, pause=0.2)
        return int(self.field("ExitCode").split(":")[0]), int(self.field("Restarts"))

    def ranks(self, start):
        """The processes of the given start, counted from 1, once they have saved."""
        wait_for(lambda: self.has_ended() or self.log().count("rank 1 on") == start, pause=0.05)
        assert not self.has_ended(), self.log()
        wait_for(lambda: list(self.cyclotome.folder.glob("out/checkpoints/*")))
        return ranks_in(self.cyclotome.folder)


def statuses(cyclotome):
    return [row["status"] for row in cyclotome.tables()["exponents"]]


@pytest.mark.parametrize(("script", "ranks"), [("one_gpu", 1), ("many_nodes_srun", 2)])
def test_a_script_runs_a_deck(cyclotome, script, ranks):
    job = Job(cyclotome, script, QUICK)
    assert job.finish() == (0, 0), job.log()
    assert statuses(cyclotome) == ["prime", "composite"]
    assert len(cyclotome.tables()["ranks"]) == ranks
    assert re.search("Slurm's time limit stops this start within 3:5", job.log())


def test_a_warning_reaches_the_ranks_through_mpirun(cyclotome):
    job = Job(cyclotome, "many_nodes_mpirun", SLOW)
    job.ranks(start=1)
    slurm("scancel", "--signal=USR1", "--batch", job.id)
    assert job.finish() == (75, 0), job.log()
    assert "saving and stopping: USR1" in job.log()


def test_a_campaign_outlives_a_time_warning_and_a_crash(cyclotome):
    job = Job(cyclotome, "campaign", SLOW, "--time=3")
    ranks = job.ranks(start=1)
    # Slurm looks at the clock only twice a minute, so the ranks are held until it has.
    for rank in ranks:
        os.kill(rank, signal.SIGSTOP)
    slurm("scontrol", "update", f"JobId={job.id}", "TimeLimit=2")
    wait_for(lambda: "The time warning has come" in job.log(), pause=0.2)
    for rank in ranks:
        os.kill(rank, signal.SIGCONT)
    slurm("scontrol", "update", f"JobId={job.id}", "TimeLimit=60")

    for rank in job.ranks(start=2):
        os.kill(rank, signal.SIGKILL)
    assert job.finish() == (0, 2), job.log()
    assert "Requeueing after exit status 75" in job.log()
    assert statuses(cyclotome) == ["prime", "composite"]
    assert not list(cyclotome.folder.glob("*.starts"))


def test_a_campaign_gives_up_on_a_bad_deck(cyclotome):
    job = Job(cyclotome, "campaign", "exponents: [9]")
    assert job.finish() == (2, 0), job.log()
    assert "9 is not prime" in job.log()


def test_a_campaign_gives_up_after_three_starts_without_progress(cyclotome):
    job = Job(cyclotome, "campaign", QUICK, environment="srun() { return 139; }")
    assert job.finish() == (1, 2), job.log()
    assert "three starts in a row" in job.log()


def test_a_cancelled_campaign_stays_cancelled(cyclotome):
    job = Job(cyclotome, "campaign", SLOW)
    job.ranks(start=1)
    slurm("scancel", job.id)
    assert job.finish()[1] == 0, job.log()
    assert job.state() == "CANCELLED"
