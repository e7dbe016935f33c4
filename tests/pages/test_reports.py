import csv
import html
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cli.command_line import as_json, call
from matplotlib.image import imread
from pages.viewing import part, shown

import evoarena
from evoarena import InputError
from evoarena.evolving.experiment import load_experiment, presets
from evoarena.evolving.kinds.dodger.corridor import Corridor
from evoarena.evolving.repeating import arguments_for
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import Interrupted

TINY = {"population": 6, "generations": 3, "candidates": 2, "matches": 1, "test_matches": 8, "trials": 1}
TREES = TINY | {"seconds": 20, "pruning_matches": 0}
HEAT = {"movement", "kills", "deaths"}
DODGING = {"network", "headings-1", "headings-2", "headings-3"}


def text_of(path):
    return html.unescape(Path(path).read_text("utf-8"))


def answer_of(path):
    return re.search(r'class="answer">(.*?)</p>', text_of(path))[1]


def history_of(folder):
    with Path(folder, "history.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def interrupt(*_, **__):
    raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes", "figures"),
    [
        ("ctf", TREES | {"yardstick_matches": 2}, {"size", *HEAT}),
        ("kadlec-ctf", TREES | {"species": True, "yardstick_matches": 2}, {"tree", "size", "species", *HEAT}),
        ("dodge", TINY, {"size", "species", "paths", *DODGING}),
        ("deathmatch-joint", TREES | {"neat.population": 6, "start_from": ["mine.bot"]}, {"tree", *DODGING}),
        (
            "team",
            TINY | {"seconds": 20, "method": "nsga2", "objectives": ["frags", "-deaths"]},
            {"parameters", "states", "front-1", *HEAT},
        ),
    ],
    ids=["rules", "tree", "dodger", "joint", "team"],
)
def test_a_run_ends_with_a_report_of_its_kind(visit, preset, changes, figures):
    Path("mine.bot").write_text(
        'tree = "wanderAround(1)"\n[dodger]\nmodel = 3\nneurons.heading.escape_right = 1\n'
    )
    run = evoarena.evolve(preset, out="run", changes=changes)
    page = visit(run.report, size=(380, 700))
    assert (
        format(run.strength.score, ".0%" if run.baselines else ".3f") in page.locator(".answer").inner_text()
    )
    assert page.locator("h2").first.inner_text() == "What evolved"
    drawn = page.evaluate(
        "[...document.images].filter(one => one.naturalWidth).map(one => one.closest('figure').id)"
    )
    assert {"fitness", "strength", "diversity", *figures} <= set(drawn)
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    part(page, "canvas").press("End")
    assert shown(page)["time"] > 1
    for name in drawn:
        assert ElementTree.parse(f"run/report-files/{name}.svg").getroot().tag.endswith("svg")
        assert imread(f"run/report-files/{name}.png").std() > 0.02
    with RunStore.open(Path("run")) as store:
        best = [one.summary.best_fitness for one in store.generations()]
    rows = history_of("run/report-files")
    assert [float(row["best_fitness"]) for row in rows] == best
    assert [bool(row.get("networks_diversity")) for row in rows] == [False, False, "joint" in preset]


@pytest.mark.slow
def test_the_command_in_a_report_repeats_the_run():
    Path("my foe.bot").write_text("wanderAround(1)")
    changes = TREES | {
        "opponent": "my foe.bot",
        "fitness": "frags - 2 * deaths",
        "leave_out": ["sin"],
        "seed": 7,
    }
    run = evoarena.evolve("kadlec-deathmatch", changes=changes | {"generations": 1}, report=False)
    run = evoarena.resume(run.folder, generations=2)
    command = re.search(r"<pre>(evoarena evolve .*?)</pre>", text_of(run.report))[1]
    assert as_json(*shlex.split(command)[1:], "--no-report")["digest"] == run.digest


@pytest.mark.parametrize("preset", presets())
def test_an_unchanged_preset_is_repeated_by_its_name(preset):
    settings = load_experiment(preset, {}).settings
    _, name, *options = arguments_for(settings, settings.stop.generations)
    assert (load_experiment(name, {}).settings, options) == (settings, [])


@pytest.mark.slow
def test_an_empty_and_an_interrupted_run_say_how_to_go_on(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Interrupted):
        patch.setattr(Corridor, "counts", interrupt)
        evoarena.evolve("dodge", out="run", changes=TINY)
    assert "has not finished a generation" in answer_of(evoarena.report("run").report)
    assert history_of("run/report-files") == []
    seen = []

    def report_while_running(_):
        seen.append(answer_of(evoarena.report("run").report))
        interrupt()

    with pytest.raises(Interrupted):
        evoarena.resume("run", progress=report_while_running)
    assert "the best of generation 1" in seen[0]
    assert seen[0].endswith("evoarena resume run")


@pytest.mark.slow
def test_a_sweep_is_reported_in_groups_and_so_are_runs_named_together(visit):
    swept = TREES | {"generations": 1, "sweep.seeds": 2, "sweep.mutation": [0.2, 0.8]}
    sweep = evoarena.sweep("deathmatch", out="sweep", changes=swept)
    rows = visit(sweep.report).locator("table").first.locator("tr").all_inner_texts()[1:]
    for row, one, rate in zip(rows, sweep.combinations, (0.2, 0.8), strict=True):
        assert f"mutation = {rate}\t2 of 2\tnative\t{one.score.mean:.3f}" in row
    evoarena.evolve("dodge", out="legs", changes=TINY, report=False)
    made = as_json("report", "sweep", "legs", "legs", "--out", "all.html")
    assert "do not rank" in answer_of(made["report"])
    assert len(history_of("all-files")) == 4 + 3


@pytest.mark.slow
def test_runs_against_an_edited_opponent_are_not_pooled_and_a_copy_counts_once():
    changes = TREES | {"generations": 1, "opponent": "foe.bot"}
    for seed, text in enumerate(("stay(1)", "wanderAround(1)")):
        Path("foe.bot").write_text(text)
        evoarena.evolve(out=str(seed), changes=changes | {"seed": seed}, report=False)
    shutil.copytree("1", "copy")
    assert "do not rank" in answer_of(evoarena.report(["0", "1", "copy"]).report)
    assert [row["run"] for row in history_of("report-files")] == ["0", "1"]
    Path("report-files/mine.svg").write_text("<svg/>")
    made = evoarena.report("0", out="report.html")
    assert set(Path("report-files").glob("[!.]*")) == {*made.files, Path("report-files/mine.svg")}


def test_names_stay_text_in_pages_plots_and_tables(visit):
    folder, foe = "=1+1 <b>$x$", "<b>&$^$.bot"
    Path(foe).write_text("wanderAround(1)")
    Path("<i>.sketch").write_text("S..R..\n..#...\n.A...S")
    changes = TREES | {"generations": 1, "map": "<i>.sketch", "opponent": foe, "yardsticks": [foe]}
    page = visit(evoarena.evolve("deathmatch", out=folder, changes=changes).report)
    assert page.locator("h1").inner_text() == folder
    assert foe in page.locator(".answer").inner_text()
    assert "<i>" in page.locator(".subtitle").inner_text()
    assert page.locator("b, i:not(.swatch)").count() == 0
    assert foe in "".join(ElementTree.parse(f"{folder}/report-files/strength.svg").getroot().itertext())
    assert history_of(f"{folder}/report-files")[0]["run"] == f"'{folder}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replay": "mine.bot"}, "ends in .html"),
        ({"replay": "nowhere/a.html"}, "there is no folder nowhere"),
        ({"replay": "a.html", "seconds": 901}, "at most 900 seconds"),
    ],
)
def test_a_replay_that_cannot_be_written_is_refused_and_nothing_is_lost(options, message):
    Path("mine.bot").write_text("stay(1)")
    with pytest.raises(InputError, match=message):
        evoarena.play(["mine.bot"], **options)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"mine.bot": "stay(1)"}


def test_the_commands_name_their_pages():
    with_page, without = (
        as_json("play", "hunter", "native", "--replay", "a.html"),
        as_json("play", "hunter", "native"),
    )
    assert (with_page["replay"], without["replay"], with_page["digest"]) == (
        "a.html",
        None,
        without["digest"],
    )
    assert "hunter v native on duel" in text_of("a.html")
    assert "nothing" in call("report", "nothing", code=2).stderr
