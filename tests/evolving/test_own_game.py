"""A user's own game: its language, and judges that work or fail."""

import json
import math
import runpy
import shutil
import sys
import threading
from pathlib import Path

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena import InputError, Language

EXAMPLES = Path(__file__).parents[2] / "examples/own_game"
LANDER = runpy.run_path(str(EXAMPLES / "lander.py"))
SMALL = {"population": 6, "generations": 3, "trials": 2, "candidates": 2, "test_matches": 4}
LEVER = SMALL | {"parameters": ["lever: -1 to 3"]}

# It answers in reverse, among chatter, until it meets the trouble that a file names.
PROGRAM = """
import json, os, sys, time
requests = [json.loads(line) for line in open(sys.argv[1])]
assert requests == [json.loads(line) for line in sys.stdin]
trouble = open("trouble").read() if os.path.exists("trouble") else ""
print("My engine 1.0", "[1]", '{"id": "x"}', sep="\\n")
for request in reversed(requests):
    answer = {"id": request["id"], "score": request["bot"]["lever"] + request["seed"] % 2}
    exec(trouble)
    print(json.dumps(answer), flush=True)
"""


def lever(bot, seed):
    return bot.data["lever"] + seed % 2


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path / "cache"))
    (folder := Path("my gäme")).mkdir()
    (folder / "judge.py").write_text(PROGRAM)
    (folder / "game.toml").write_text(
        'brain = "own-parameters"\n[game]\ncommand = ["{python}", "judge.py", "{requests}"]\n'
    )
    return folder


def evolved(experiment="own-parameters", out="run", changes=LEVER, **options):
    return evoarena.evolve(experiment, out=out, changes=changes, **{"report": False} | options)


@pytest.mark.slow
@pytest.mark.parametrize("preset", LANDER["WAYS"])
def test_each_kind_learns_to_land_resumes_exactly_and_reports(preset):
    judge, changes = LANDER["WAYS"][preset]
    changes = LANDER["SHARED"] | changes
    whole = evolved(preset, "whole", changes, judge=judge)
    assert whole.statistics["impact"] < 0.4  # a free fall ends at 1 or more
    evolved(preset, "halves", changes | {"generations": 5}, judge=judge)
    resumed = evoarena.resume("halves", generations=12, judge=judge)
    assert resumed.digest == whole.digest
    assert "Its mean fitness in 100 fresh trials" in resumed.report.read_text()
    assert json.loads(resumed.champion_file.read_text())["bot"] == whole.champion.data


def test_a_program_gives_the_same_run_as_a_function(home):
    assert evolved(home / "game.toml", "a", workers=2).digest == evolved(judge=lever).digest


@pytest.mark.slow
def test_the_example_program_is_tuned_from_the_command_line():
    found = as_json("evolve", EXAMPLES / "shot.toml", "--generations", 6, "--no-report")
    shot = json.loads(Path(found["champion"]).read_text())["bot"]
    assert shot["speed"] ** 2 * math.sin(math.radians(2 * shot["angle"])) / 9.81 == pytest.approx(100, abs=10)
    assert found["low"] < found["score"] == pytest.approx(-found["statistics"]["miss"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("sys.exit('out of rockets')", r"ended with code 1 before it answered(?s:.*)out of rockets"),
        ("while True: print('thinking', flush=True); time.sleep(0.01)", "no answer in 2 s"),
        ("answer['score'] = float('nan')", "score = nan"),
        ("answer['score'] = '3'", "score = '3'"),
        ("del answer['score']", "Add 'score'"),
        ("answer['id'] = 0", "ended with code 0"),
    ],
)
def test_a_failing_program_is_reported_with_its_bot_and_the_run_resumes(home, trouble, message):
    def go_wrong(step):
        (home / "trouble").write_text(trouble)

    with pytest.raises(InputError, match=message) as failure:
        evolved(home / "game.toml", changes=LEVER | {"timeout": 2}, progress=go_wrong)
    failure.match(r"seed \d+ and this bot:\n +lever = ")
    (home / "trouble").unlink()
    assert evoarena.resume("run", report=False).digest == evolved(out="unbroken", judge=lever).digest


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (sys.exit, "raised SystemExit"),
        (lambda: math.inf, "score = inf"),
        (lambda: None, "score = None"),
        (lambda: threading.Event().wait(2), "no answer in 0.5 s"),
    ],
)
def test_a_failing_function_is_reported_with_the_very_bot(trouble, message):
    met = []

    def judge(bot, seed):
        met.append((bot, seed))
        return trouble() if len(met) == 16 else lever(bot, seed)

    with pytest.raises(InputError, match=message) as failure:
        evolved(changes=LEVER | {"timeout": 0.5}, judge=judge)
    assert f"seed {met[15][1]} and this bot:\n    {met[15][0].text}\n" in str(failure.value)
    assert evoarena.resume("run", judge=lever, report=False).generations == 3


def test_a_run_from_elsewhere_starts_no_program_unless_it_is_named_again(home):
    evolved(home / "game.toml")
    shutil.rmtree("cache")
    (home / "trouble").write_text("open('started', 'w')")
    assert "--judge" in call("resume", "run", "--generations", 4, code=2).stderr
    assert evoarena.open_run("run").result.generations == 3
    assert not (home / "started").exists()
    again = ["resume", "../run", "--generations", 4, "--no-report", "--judge", "{python} judge.py {requests}"]
    assert as_json(*again, cwd=home)["generations"] == 4


def test_a_program_whose_folder_is_gone_is_not_sought_in_the_current_one(home):
    evolved(home / "game.toml")
    shutil.copy(home / "judge.py", "judge.py")
    home.rename("moved")
    with pytest.raises(InputError, match=r"is gone.*--judge"):
        evoarena.resume("run", generations=4)


@pytest.mark.slow
def test_a_sweep_compares_fitness_beyond_0_and_1():
    changes = LEVER | {"sweep.method": ["ga", "cmaes"], "sweep.seeds": 2}
    swept = evoarena.sweep("own-parameters", changes=changes, judge=lever)
    assert all(one.score.high > one.score.mean > 2 for one in swept.combinations)
    assert "method = cmaes" in swept.report.read_text()


def test_a_network_does_what_its_data_says():
    changes = SMALL | {"inputs": ["a", "b"], "outputs": ["c", "d"], "first_hidden": 2}
    bot = evolved("own-network", changes=changes, judge=lambda bot, _: bot.run([1, 2])[0]).champion
    values = {"a": 0.3, "b": -0.2, "bias": 1}
    for neuron in bot.data:
        total = sum(weight * values[source] for source, weight in neuron["weights"].items())
        values[neuron["name"]] = 1 / (1 + math.exp(-4.9 * min(max(total, -8), 8)))
    assert len(bot.data) >= 4 and bot.run([0.3, -0.2]) == pytest.approx([values["c"], values["d"]])


def test_a_tree_calls_methods_and_reads_constants():
    class Dice:
        SIX = 6

        def twice(self, face):
            return 2 * face

    bot = Language(" twice ( Face ) -> number", "SIX->face", "1-", "*").parse("1 - 0.5 * twice(SIX)")
    assert bot.run(Dice()) == -5
    assert bot.data == ["1 -", ["*", 0.5, ["twice", ["SIX"]]]]


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("own-tree", {}, "game.language is empty"),
        ("own-tree", {"language": ["go(Place) -> Move"]}, "Place, which no function gives"),
        ("own-tree", {"language": ["go() -> Move", "GO -> Move"]}, "name is taken"),
        ("own-tree", {"language": ["go to() -> Move"]}, "is no function"),
        ("own-tree", {"language": ["go(Move) -> Move"]}, "no tree is so shallow"),
        ("own-tree", {"language": ["go(Number) -> Move", "hp() -> Numbr"]}, "'hp' .* Did you mean 'Number'"),
        ("own-tree", {"language": ["GO -> Move", "flee(Far) -> Mvoe", "X -> Far"]}, "Did you mean 'Move'"),
        ("own-tree", {"language": ["GO -> Move", "to(Far) -> Move", "past(Far) -> Far"]}, "without end"),
        ("own-network", {"inputs": ["bias"], "outputs": ["x"]}, "called 'bias'"),
        ("own-network", {"inputs": ["x"]}, "game.outputs is empty"),
        ("own-parameters", {"parameters": ["x: 0 to 1,5"]}, "decimal point"),
        ("own-parameters", {"parameters": ["x: 2 to 1"]}, "lower end first"),
        ("own-parameters", {"parameters": ["x: 0 to 1", "X: 0 to 2"]}, "stands twice"),
        ("own-parameters", LEVER | {"fitness": "scor"}, "Did you mean 'score'"),
        ("deathmatch", {}, "takes no judge"),
    ],
)
def test_a_bad_declaration_is_refused_before_a_folder_is_made(preset, changes, message):
    with pytest.raises(InputError, match=message):
        evolved(preset, changes=changes, judge=lever)
    assert not Path("run").exists()


def test_a_run_that_was_made_with_a_needless_function_still_resumes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("evoarena.evolving.kinds.own_tree.refuse_unusable", lambda language: None)
        changes = SMALL | {"language": ["go(Number) -> Move", "hp() -> Numbr"]}
        evolved("own-tree", changes=changes, judge=lambda bot, seed: bot.nodes)
    assert evoarena.resume("run", generations=4, judge=lambda bot, seed: 0, report=False).generations == 4


def test_a_missing_judge_and_a_bot_of_another_game_are_refused():
    with pytest.raises(InputError, match="has no judge"):
        evolved()
    with pytest.raises(InputError, match="'no-such-game' cannot be started"):
        evolved(out="other", judge=["no-such-game"])
    run = evolved(judge=lever)
    for bot in (run.champion, run.folder):
        with pytest.raises(InputError, match="game of your own"):
            evoarena.play([bot])
