"""What bounds Gibbs LDA's gain from many threads, measured on a machine that lacks them.

python -m bench.lda_threads CORPUS [--column NAME] [--threads 64]

One thread does the work that so many would share, and every task is timed.
"""

import time
from unittest.mock import patch

import numpy as np

import fastembed as fe
from fastembed.runtime.threads import Workers
from fastembed.topics.gibbs.layout import PART
from fastembed.topics.gibbs.schedule import Schedule
from fastembed.topics.gibbs.settings import choose_partitions

from .harness import corpus_parser, describe_machine, log, print_table
from .lda_contenders import fixed_priors


def longest_chain(schedule, seconds):
    """A block waits for the one before it in its queue, and for the one before it in its part."""
    queues = np.repeat(np.arange(len(schedule.queue_starts) - 1), np.diff(schedule.queue_starts))
    nexts, ends = schedule.queue_starts[:-1].tolist(), schedule.queue_starts[1:].tolist()
    parts, turns = schedule.blocks[:, PART].tolist(), schedule.turns.tolist()
    queue_free, part_free, turns_taken = dict.fromkeys(queues.tolist(), 0), {}, {}
    while nexts != ends:
        for queue, block in enumerate(nexts):
            if block < ends[queue] and turns[block] in (-1, turns_taken.get(parts[block], 0)):
                start = max(queue_free[queue], part_free.get(parts[block], 0))
                queue_free[queue], nexts[queue] = start + seconds[block], block + 1
                if turns[block] >= 0:
                    part_free[parts[block]] = queue_free[queue]
                    turns_taken[parts[block]] = turns[block] + 1
    return max(queue_free.values())


class Stopwatch:
    """Times what a fit hands to threads: the sweeps' blocks, and the tasks before and after."""

    def __init__(self, threads):
        self.threads, self.sweeps, self.other_work, self.other_chain = threads, [], 0, 0

    def fit(self, model, corpus):
        tasks, run = Schedule.tasks, Workers.run

        def timed_tasks(schedule, *arguments):
            yield from tasks(schedule, *arguments)
            self.schedule = schedule
            self.sweeps.append(schedule.seconds.copy())

        def timed_run(workers, tasks, advance=None):
            """Only sweeps report their progress, and their blocks time themselves."""
            return run(workers, tasks, advance) if advance else self.map(list, tasks)

        with (
            patch.object(Schedule, "tasks", timed_tasks),
            patch.multiple(Workers, map=self.map, run=timed_run),
        ):
            start = time.perf_counter()
            model.fit(corpus)
            return time.perf_counter() - start

    def map(self, function, items):
        results, loads = [], np.zeros(self.threads)
        for item in items:
            start = time.perf_counter()
            results.append(function(item))
            loads[loads.argmin()] += time.perf_counter() - start
        self.other_work += loads.sum()
        self.other_chain += loads.max()
        return iter(results)

    def sweep_chain(self):
        """A block's time is its median over ten sweeps, which leaves out the system's pauses."""
        tens = np.array_split(self.sweeps, max(1, len(self.sweeps) // 10))
        chains = (len(ten) * longest_chain(self.schedule, np.median(ten, axis=0)) for ten in tens)
        return sum(chains)


def waking_seconds(threads, rounds=200):
    """To hand every thread a task and hear back, which each sweep does once."""
    with Workers(threads) as workers:
        workers.run([])
        start = time.perf_counter()
        for _ in range(rounds):
            workers.run(iter([0]) for _ in range(threads))
        return (time.perf_counter() - start) / rounds


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--min-count", type=int, default=1)
    parser.add_argument("--topics", type=int, nargs="+", default=[100])
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--threads", type=int, default=64)
    arguments = parser.parse_args()
    corpus, rows = fe.Corpus(arguments.corpus, column=arguments.column), []
    for n_topics in arguments.topics:
        model = fe.LDA(**fixed_priors(n_topics), iterations=arguments.sweeps, threads=1)
        model.set_params(min_count=arguments.min_count, progress=False)
        alone = Stopwatch(1).fit(model, corpus), model.log_likelihood_

        partitions = choose_partitions(corpus.n_tokens, n_topics, arguments.threads)
        watch = Stopwatch(partitions)
        seconds = watch.fit(model.set_params(partitions=partitions), corpus)
        serial = seconds - sum(map(np.sum, watch.sweeps)) - watch.other_work
        serial += len(watch.sweeps) * waking_seconds(partitions)
        chain = watch.sweep_chain() + watch.other_chain
        shares = [f"{part / seconds:.2%}" for part in (serial, chain)]
        bounds = [f"{whole / (serial + chain):.0f}" for whole in (seconds, alone[0])]
        likelihoods = [f"{value:.3f}" for value in (model.log_likelihood_, alone[1])]
        rows.append([n_topics, partitions, f"{seconds:.0f}", *shares, *bounds, *likelihoods])
        log(rows[-1])
    print(f"{describe_machine(1)}; {corpus}")
    header = ["topics", "partitions", "seconds", "serial", "longest chain", "bound"]
    print_table([*header, "over one partition", "log-likelihood", "with one partition"], rows)


if __name__ == "__main__":
    main()
