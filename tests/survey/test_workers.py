"""The same table, whichever workers make it and whatever happens to them."""

import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial
from subprocess import PIPE

import pytest

from latchwork import BadInput
from latchwork.survey import workers
from latchwork.survey.run import find_seeds, run_survey
from tests.survey.gardens import CLEAN, COIL, POCKET, garden

RECIPE = garden(CLEAN | {"coil": COIL, "pocket": POCKET})
SEEDS = range(-100, 1400)


def outcome(seeds=SEEDS, **options):
    options.setdefault("measures", {"start_x": lambda level: level.start.x / 7})
    with run_survey(RECIPE, seeds, **options) as survey:
        return list(survey.rows()), survey.figures


@pytest.fixture(scope="module")
def alone():
    rows, figures = outcome(jobs=1)
    assert [row["seed"] for row in rows] == list(SEEDS)
    return rows, figures


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_any_number_of_workers_gives_the_same_survey(alone, method, monkeypatch):
    context = multiprocessing.get_context(method)
    pool = partial(workers.ProcessPoolExecutor, mp_context=context)
    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    assert outcome(jobs=3 if method == "fork" else 2) == alone


def test_a_local_worker_that_dies_loses_and_doubles_nothing(alone, tmp_path):
    mark = tmp_path / "died"

    def start_x(level):
        if level.seed == 700 and not mark.exists():
            mark.touch()
            os._exit(1)
        return level.start.x / 7

    assert outcome(jobs=2, measures=[start_x]) == alone
    assert mark.exists()


def test_a_seed_that_kills_every_worker_ends_the_survey_with_its_seeds():
    with pytest.raises(workers.WorkersLost, match=r"at seeds 0\.\.249"):
        outcome(range(300), jobs=2, measures={"fatal": lambda level: os._exit(1)})


def test_an_interrupted_survey_goes_on_from_where_it_stopped(alone, tmp_path):
    def interrupt(done, total):
        if done > 600:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outcome(jobs=2, resume_in=tmp_path, progress=interrupt)
    finding_sentences = []
    changed = RECIPE.overridden({"arena.dead": 0})
    options = {
        "jobs": 1,
        "resume_in": tmp_path,
        "progress": lambda done, _: finding_sentences.append(done),
    }
    run_survey(changed, SEEDS, first=1, **options).close()
    assert finding_sentences[0] == 0
    finding_sentences.clear()
    assert outcome(**options) == alone
    assert finding_sentences == [750, 1000, 1250, 1500]
    assert list(tmp_path.iterdir()) == []


def test_a_search_stops_at_the_first_n_whatever_the_workers(alone):
    wanted = [row["seed"] for row in alone[0] if row["route"] > 22][:20]
    endless = range(SEEDS.start, 10**8)
    assert list(find_seeds(RECIPE, endless, "route > 22", first=20, jobs=2)) == wanted
    rows, figures = outcome(endless, where="route > 22", first=20, jobs=2)
    assert [row["seed"] for row in rows] == wanted
    assert (figures.seeds[1], figures.found.count) == (wanted[-1], 20)
    assert sum(share.uses for share in figures.stages[0].rooms) == 6 * figures.found.total


def test_a_measure_that_fails_in_a_worker_is_named_with_its_seed():
    with pytest.raises(BadInput, match="'odd' failed on seed 260: ZeroDivisionError"):
        outcome(range(300), jobs=2, measures={"odd": lambda level: 1 / (level.seed - 260)})


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        (lambda level: sys.exit(0), "SystemExit"),
        (lambda level: 1e308 * (-1) ** level.seed, "past the limit"),
        (lambda level: "7", "not str"),
    ],
)
def test_a_measure_that_exits_or_gives_nonsense_is_bad_input(measure, words):
    with pytest.raises(BadInput, match=f"'odd' failed on seed 0: .*{words}"):
        outcome(range(4), jobs=1, measures={"odd": measure})


def test_a_dask_cluster_that_loses_a_worker_midway_gives_the_same_table(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.chdir(tmp_path)
    seeds, script = range(4000), tmp_path / "mine.py"
    script.write_text("def start_x(level):\n    return level.start.x / 7\n")
    expected = outcome(seeds, jobs=1, measures=["mine.py:start_x"])
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    )
    with cluster:
        victim, killed_at = cluster.workers[0].pid, []

        def sabotage(done, total):
            script.unlink(missing_ok=True)  # Before any work: the workers cannot read it.
            if done >= 1000 and not killed_at:
                killed_at.append(done)
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))

        options = {"measures": ["mine.py:start_x"], "progress": sabotage}
        assert outcome(seeds, dask=cluster.scheduler_address, **options) == expected
        assert killed_at == [1000]
        assert cluster.workers[0].pid != victim


def test_a_dask_scheduler_with_no_workers_is_reported_once_and_waited_for(tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=0,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path / "dask",
    )
    with cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "latchwork", "survey", "crypt", "--seeds", "1..3"]
        survey = subprocess.Popen(
            [*command, "--dask", address], cwd=tmp_path, stdout=PIPE, stderr=PIPE, text=True
        )
        try:
            assert f"no workers. Start one with `dask worker {address}`" in survey.stderr.readline()
            cluster.scale(1)
            assert "no workers" not in survey.communicate(timeout=120)[1]
            assert survey.returncode == 0
        finally:
            survey.kill()


def test_a_worker_loads_the_recipe_once_for_all_its_batches():
    class CountsLoads:
        def __reduce__(self):
            return _loaded, ()

    assert set(workers.BatchWorkers(2).results(CountsLoads(), [(1, range(1))] * 20)) == {1}


_LOADS = []


def _loaded():
    _LOADS.append(None)
    return lambda stage, seeds: len(_LOADS)
