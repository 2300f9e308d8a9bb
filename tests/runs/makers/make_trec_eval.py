"""Writes tests/runs/trec_eval with trec_eval 9.0.8, from simulated rankings. Run it in an empty folder."""

import random
import subprocess
from pathlib import Path

QUERIES, DOCS = range(301, 313), range(20)
rng = random.Random(0)
relevant = {query: rng.sample(DOCS, 4) for query in QUERIES}
Path("qrels").write_text("".join(f"{q} 0 d{doc} {int(doc in relevant[q])}\n" for q in QUERIES for doc in DOCS))

# One system retrieves nothing for 311, and neither does for 312.
for system, skill, queries in (("bm25", 0.2, QUERIES[:-2]), ("dense", 0.7, QUERIES[:-1])):
    scores = {(q, doc): rng.random() + skill * (doc in relevant[q]) for q in queries for doc in DOCS}
    Path("run").write_text("".join(f"{q} Q0 d{doc} 0 {score} {system}\n" for (q, doc), score in scores.items()))
    for folder, flags in {
        "answered": "-m runid -m num_q -m num_ret -m map -m gm_map -m P.5",
        "complete": "-c -m runid -m num_q -m map",
        "one_measure": "-c -m ndcg_cut.10",
    }.items():
        (path := Path("trec_eval", folder, f"{system}.eval")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(subprocess.check_output(["trec_eval", "-q", *flags.split(), "qrels", "run"]))
