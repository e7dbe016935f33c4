"""Running every experiment of both papers, and testing their claims. Each batch of seeds is a sweep."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.ledger import save
from evoarena.common.toml import check_version
from evoarena.evolving.running import Watcher
from evoarena.evolving.sweeping import resume_sweep, sweep
from evoarena.pages.document import Document, Section, Table
from evoarena.papers.claims import CLAIMS
from evoarena.papers.evidence import Evidence
from evoarena.papers.looks import LOOKS, QUICK_LOOKS, next_look
from evoarena.papers.studies import STUDIES
from evoarena.papers.verdicts import JudgedClaim, RunTime, claim_table, tested, time_table
from evoarena.search.store import FILE_NAME, RunStore
from evoarena.search.store.jobs import REPORT_FILE, REPRODUCTION, resumable
from evoarena.search.workers import Scheduler, open_workers

VERSION = 1  # of the attachment that marks a reproduction's folder
TABLES_FILE = "claims.md"

_METHOD = (
    "Figures are means over the seeds, with 95% intervals. A claim holds if the whole interval lies in its "
    "range, and does not if none of it does. An open claim gets more seeds, so our intervals are widened to "
    "hold at every number of seeds at which it could have been tested. Random search has the first seeds and "
    "the same generations, and chooses its champion in the same way. Our game, maps and standard bot are not "
    "the papers', so what fails here may hold there."
)
_QUICK = "This is the quick form, with a tenth of the generations: its verdicts say nothing about the papers."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reproduction:
    folder: Path
    quick: bool
    claims: list[JudgedClaim]
    times: list[RunTime]
    report: Path

    @property
    def summary(self) -> str:
        count = Counter(one.verdict for one in self.claims)
        return (
            f"Of {len(self.claims)} tests of the papers' claims, {count['holds']} hold here, "
            f"{count['does not hold']} do not, and {count['cannot tell']} cannot be told. "
            f"{_QUICK * self.quick}"
        ).rstrip()


def reproduce(
    *,
    out: str | Path | None = None,
    quick: bool = False,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Reproduction:
    """Run both papers' experiments beside random search, and test their claims. It resumes by itself."""
    folder = Path(out or ("runs/reproduction-quick" if quick else "runs/reproduction"))
    open_workers(workers, scheduler).close()  # refuses bad ones before a folder is made
    with _opened(folder, quick), resumable(folder):
        looks = QUICK_LOOKS if quick else LOOKS
        evidence, wanted = Evidence(), dict.fromkeys(STUDIES, looks[0])
        while wanted:
            for name, total in wanted.items():
                seeds = range(evidence.seeds[name] + 1, total + 1)
                log.info("Experiment %s, with the seeds %d to %d", name, seeds.start, total)
                place = folder / (name if seeds.start == 1 else f"{name}-to-{total}")
                start = (
                    partial(resume_sweep, place)
                    if (place / FILE_NAME).exists()
                    else partial(
                        sweep, STUDIES[name].preset, out=place, changes=STUDIES[name].sweep(seeds, quick)
                    )
                )
                evidence.add(
                    name, start(workers=workers, scheduler=scheduler, report=False, progress=progress)
                )
            judged = {claim: tested(claim, *evidence.values(claim), len(looks)) for claim in CLAIMS}
            times = [RunTime(name, one.their_time, evidence.seconds(name)) for name, one in STUDIES.items()]
            result = Reproduction(folder, quick, list(judged.values()), times, folder / REPORT_FILE)
            result = replace(result, report=_write(result))
            wanted = next_look(judged, evidence.seeds, looks)
        return result


def quickness_of(folder: Path) -> bool | None:
    """Whether the reproduction in a folder is the quick form; None if the folder holds another job."""
    with RunStore.open(folder) as store:
        if REPRODUCTION not in store.attachment_names():
            return None
        kept = json.loads(store.attachment(REPRODUCTION))
    check_version(kept, VERSION, str(folder))
    return bool(kept["quick"])


def _opened(folder: Path, quick: bool) -> RunStore:
    if not (folder / FILE_NAME).exists():
        marker = json.dumps({"version": VERSION, "quick": quick}).encode()
        return RunStore.create(folder, {REPRODUCTION: marker})
    if (was_quick := quickness_of(folder)) != quick:
        held = {None: "another kind of run", True: "the quick form", False: "the full form"}[was_quick]
        raise InputError(f"{folder}: holds {held}. Give another folder.")
    return RunStore.open(folder, write=True)


def _write(result: Reproduction) -> Path:
    tables = claim_table(result.claims), time_table(result.times)
    timed = "Ours are those of the generations, without the champion's test."
    sections = [
        Section("The claims", _METHOD, table=tables[0]),
        Section("Running times", timed, table=tables[1]),
    ]
    subtitle = "Kadlec (2008) and Mora et al. (2010)"
    save(result.folder / TABLES_FILE, "\n".join(map(_markdown, tables)))
    return save(result.report, Document("Both papers, run again", subtitle, result.summary, sections).html())


def _markdown(table: Table) -> str:
    rows: list[Sequence[object]] = [table.heading, ["---"] * len(table.heading), *table.rows]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
