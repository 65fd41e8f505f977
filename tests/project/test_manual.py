"""What the manual and an installation promise a newcomer."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_an_installed_program_runs_the_decks_behind_the_snippets_and_the_plot(cyclotome):
    prefix = cyclotome.folder / "prefix"
    subprocess.run(["cmake", "--install", cyclotome.build, "--prefix", prefix], check=True)
    share = prefix / "share/cyclotome"
    assert (share / "jobs/campaign.sbatch").exists()

    def python(*arguments):
        how = {"cwd": cyclotome.folder, "stdout": subprocess.PIPE, "text": True, "check": True}
        return subprocess.run([sys.executable, *arguments], **how).stdout

    text = (share / "docs/results.md").read_text()
    snippets = re.findall(r"`cyclotome run (\S+)`:\n\n```python\n(.*?)```", text, re.S)
    assert len(snippets) == text.count("```python") > 0
    for deck, code in snippets:
        cyclotome("run", share / deck, program=prefix / "bin/cyclotome")
        assert python("-c", code).splitlines() == re.findall(r"print\(.*  # (.*)", code)

    python(share / "plot_campaign.py", "out/first_run", "plot.svg")
    picture = (cyclotome.folder / "plot.svg").read_text()
    assert all(f"<!-- {count} -->" in picture for count in (1229, 1229 - 680, 22))
