"""Each rule as a plain Python loop, written from the manual's equations and sharing no code
with the engine. The tests use them as an oracle and the benchmarks as a baseline, so they are
as quick as plain Python gets: sets are turned into index lists before the loop.

A column is (cues, f), with cues a string of letters and f the size of F, or None for a probe.
Each loop gives v at each column, and the learners' w after it.
"""

from itertools import combinations
from math import log, nan


def subsets(cues):
    return ["".join(c) for size in range(1, len(cues) + 1) for c in combinations(cues, size)]


def indexed(columns, learners_of):
    """The learners' names, and the columns with their cues as indices into those."""
    names = {}
    lit = {
        cues: tuple(names.setdefault(name, len(names)) for name in learners_of(cues))
        for cues in dict.fromkeys(cues for cues, _ in columns)
    }
    return list(names), [(lit[cues], f) for cues, f in columns]


def counting(names, columns, recency=1.0, contrast=False):
    count, count_f = [0.0] * (len(names) + 1), [0.0] * (len(names) + 1)  # the last is K
    w, vs, ws = [nan] * len(names), [], []
    bases = [names.index("X") if "X" in name and name != "X" else -1 for name in names]
    for lit, f in columns:
        whole = lit[-1] if lit else -1
        rest = not lit and f == 0
        vs.append(count_f[whole] / count[whole] if count[whole] and not rest else nan)
        if f is not None and recency != 1:
            count, count_f = [n * recency for n in count], [n * recency for n in count_f]
        if f is not None and not rest:
            count[-1] += 1
            count_f[-1] += f
            for i in lit:
                count[i] += 1
                count_f[i] += f
                w[i] = count_f[i] / count[i]
        if contrast:
            p = [*w, count_f[-1] / count[-1] if count[-1] else nan]
            ws.append([_log_ratio(own, p[base]) for own, base in zip(w, bases, strict=True)])
        else:
            ws.append(tuple(w))
    return vs, ws


def _log_ratio(p, base):
    if not base > 0:
        return nan
    return log(p / base) if p else float("-inf")


def contrast(names, columns, recency=1.0):
    return counting(names, columns, recency, contrast=True)


def surprise(names, columns, rate=0.3):
    w, vs, ws = [0.0] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if lit and f is not None:
            gain = rate * (f - v) / len(lit)
            for i in lit:
                w[i] += gain
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def depth(names, columns, fast=0.5, slow=0.1, warm_up=False):
    w_fast, w_slow, e, n, vs, ws = [0.0] * len(names), [0.0] * len(names), 0.0, 0, [], []
    for lit, f in columns:
        v_fast = v_slow = 0.0
        for i in lit:
            v_fast += w_fast[i]
            v_slow += w_slow[i]
        counted = bool(lit) or f != 0
        vs.append(e * v_fast + (1 - e) * v_slow if counted else nan)
        if f is not None:
            n += counted
            e = (1 - fast) * e + fast * counted
            if lit:
                gain_fast = (max(fast, 1 / n) if warm_up else fast) * (f - v_fast) / len(lit)
                gain_slow = (max(slow, 1 / n) if warm_up else slow) * (f - v_slow) / len(lit)
                for i in lit:
                    w_fast[i] += gain_fast
                    w_slow[i] += gain_slow
        ws.append([e * a + (1 - e) * b for a, b in zip(w_fast, w_slow)])  # noqa: B905
    return vs, ws


def rescorla_wagner(names, columns, alpha=0.2, beta=1.0, beta_off=1.0, lambda_=1.0):
    w, vs, ws = [0.0] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            gain = alpha * beta * (lambda_ * f - v) if f else -alpha * beta_off * v
            for i in lit:
                w[i] += gain
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def pearce_hall(
    names, columns, salience=0.2, gamma=0.2, attention=0.8, beta=1.0, beta_off=1.0, lambda_=1.0
):
    w, alpha, vs, ws = [0.0] * len(names), [attention] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            delta = lambda_ * f - v
            drive = salience * (beta * lambda_ * f if delta >= 0 else beta_off * delta)
            for i in lit:
                w[i] += alpha[i] * drive
                alpha[i] = gamma * abs(delta) + (1 - gamma) * alpha[i]
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def mackintosh(names, columns, theta=0.2, beta=0.3, beta_off=0.3, lambda_=1.0):
    w, alpha, vs, ws = [0.0] * len(names), [0.5] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            for i in lit:
                own, others = lambda_ * f - w[i], lambda_ * f - (v - w[i])
                w[i] += alpha[i] * (beta if f else beta_off) * own
                alpha[i] = min(max(alpha[i] + theta * (abs(others) - abs(own)), 0.1), 1.0)
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def configural(names, columns, beta=0.3, lambda_=1.0):
    alike = [[len(set(a) & set(b)) ** 2 / (len(a) * len(b)) for b in names] for a in names]
    w, vs, ws = [0.0] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            for share, strength in zip(alike[i], w):  # noqa: B905
                v += share * strength
            if f is not None:
                w[i] += beta * (lambda_ * f - v)
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def kalman(names, columns, prior=1.0, noise=1.0, drift=0.01, lambda_=1.0):
    every = range(len(names))
    w, c, vs, ws = [0.0] * len(names), [[prior * (i == j) for j in every] for i in every], [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            cx, doubt = [0.0] * len(names), noise
            for i in every:
                c[i][i] += drift
                for j in lit:
                    cx[i] += c[i][j]
            for i in lit:
                doubt += cx[i]
            for i in every:
                g, row = cx[i] / doubt, c[i]
                w[i] += g * (lambda_ * f - v)
                for j in every:
                    row[j] -= g * cx[j]
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def associability(names, columns, beta=0.3, gamma=0.2, attention=0.8, lambda_=1.0):
    w, alpha, vs, ws = [0.0] * len(names), [attention] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            delta = lambda_ * f - v
            for i in lit:
                w[i] += beta * alpha[i] * delta
                alpha[i] = gamma * abs(delta) + (1 - gamma) * alpha[i]
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def mackintosh_extended(
    names, columns, theta=0.3, beta=0.3, beta_off=0.1, lambda_=0.8, sigma=1.0, gamma=None
):
    w, vs, ws = [0.0] * len(names), [], []
    alpha, sigmas = [0.9] * len(names), [sigma] * len(names)
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            target = lambda_ * f
            delta = target - v
            for i in lit:
                own, pace = w[i], sigmas[i] * alpha[i] * delta
                if delta > 0:
                    w[i] += pace * beta * (1 - own)
                    alpha[i] += theta * (abs(target - (v - own)) - abs(target - own))
                elif delta < 0:
                    w[i] += pace * beta_off * (1 + own)
                    alpha[i] += 0.1 * (abs(v - own - delta) - abs(own - delta))
                alpha[i] = min(max(alpha[i], 0.05), 1.0)
                if gamma is not None:
                    sigmas[i] = min(max(gamma * abs(delta) + (1 - gamma) * sigmas[i], 0.5), 1.0)
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def hybrid(names, columns, gamma=0.15, **others):
    return mackintosh_extended(names, columns, sigma=0.9, gamma=gamma, **others)


def mlab(names, columns, attention=0.2, beta=0.5, beta_off=0.4, lambda_=1.0):
    w, alpha, vs, ws = [0.0] * len(names), [attention] * len(names), [], []
    for lit, f in columns:
        v = 0.0
        for i in lit:
            v += w[i]
        if f is not None:
            delta, sign, rate = lambda_ * f - v, 1 if f else -1, beta if f else beta_off
            for i in lit:
                alpha[i] = min(max(0.95 * alpha[i] + sign * attention * w[i] * delta, 0.05), 1.0)
                w[i] += alpha[i] * rate * delta
        vs.append(v if lit or f != 0 else nan)
        ws.append(tuple(w))
    return vs, ws


def td(names, columns, alpha=0.2, discount=0.9, eligibility=0.5, horizon=20):
    w, z = [[0.0] * horizon for _ in names], {}
    context, last, vs, ws = names.index("X") if "X" in names else None, {}, [], []
    for lit, f in columns:
        if f is None:
            v = sum(w[i][0] for i in lit)
        else:
            x = {i: min(last.get(i, -1) + 1, horizon - 1) * (i != context) for i in lit}
            v = sum(w[i][age] for i, age in x.items())
            delta = f + discount * v - sum(w[i][age] for i, age in last.items())
            z = {feature: discount * eligibility * trace for feature, trace in z.items()}
            z.update(dict.fromkeys(last.items(), 1.0))
            for (i, age), trace in z.items():
                w[i][age] += alpha * delta * trace
            last = x
        vs.append(v if lit or f != 0 else nan)
        ws.append([own[0] for own in w])
    return vs, ws


def delay_line(names, columns, horizon, alpha=0.2, discount=0.9, eligibility=0.5):
    """td, with a line that runs from each onset. It gives only v."""
    w, z, context = [[0.0] * horizon for _ in names], {}, names.index("X")
    last, was_lit, vs = {}, (), []
    for lit, f in columns:
        if f is None:
            vs.append(sum(w[i][0] for i in lit))
            continue
        x = {i: age + 1 for i, age in last.items() if i != context and age + 1 < horizon}
        x |= {i: 0 for i in lit if i == context or i not in was_lit}
        vs.append(sum(w[i][age] for i, age in x.items()))
        delta = f + discount * vs[-1] - sum(w[i][age] for i, age in last.items())
        z = {feature: discount * eligibility * trace for feature, trace in z.items()}
        z.update(dict.fromkeys(last.items(), 1.0))
        for (i, age), trace in z.items():
            w[i][age] += alpha * delta * trace
        last, was_lit = x, lit
    return vs


def floor(
    names,
    columns,
    fast=0.4,
    slow=0.1,
    datum=None,
    ballast=10,
    recency=1.0,
    recalls=False,
    context="X",
):
    """With a datum it is promise."""
    every = range(len(names))
    w_fast, w_slow, w, count, count_f = ([0.0] * len(names) for _ in range(5))
    index, e, vs, ws = {frozenset(name): i for i, name in enumerate(names)}, 0.0, [], []
    within = [[index[frozenset(each)] for each in subsets(name)] for name in names if recalls]
    above = [[] for _ in every]
    for members, i in index.items() if recalls else ():
        for cue in members - set(context) if len(members - set(context)) > 1 else ():
            above[index[members - {cue}]].append(i)

    def a(i):
        return 1.0 if datum is None else (count_f[i] + datum * ballast) / (count[i] + ballast)

    for lit, f in columns:
        v_fast = v_slow = 0.0
        for i in lit:
            v_fast += w_fast[i]
            v_slow += w_slow[i]
        v = max(0.0, e * v_fast + (1 - e) * v_slow)
        if lit and (seen := [c for c in above[lit[-1]] if count[c]]):
            news = sum(count[c] * max(0.0, sum(w[i] for i in within[c])) - count_f[c] for c in seen)
            news /= max(count[lit[-1]], sum(count[c] for c in seen))
            v = max(0.0, v + (1 - 2 * a(lit[-1])) * news)
        counted = bool(lit) or f != 0
        vs.append(v if counted else nan)
        if f is not None:
            e, shares = (1 - fast) * e + fast * counted, [a(i) for i in lit]
            if recency != 1:
                count, count_f = [n * recency for n in count], [n * recency for n in count_f]
            whole = sum(shares)
            for i, share in zip(lit, shares):  # noqa: B905
                w_fast[i] += fast * (f - max(0.0, v_fast)) * share / whole
                w_slow[i] += slow * (f - max(0.0, v_slow)) * share / whole
                count[i] += 1
                count_f[i] += f != 0
            w = [e * one + (1 - e) * other for one, other in zip(w_fast, w_slow)]  # noqa: B905
        ws.append(w)
    return vs, ws


def promise(names, columns, datum=0.3, **others):
    return floor(names, columns, datum=datum, **others)


def recall(names, columns, **others):
    return promise(names, columns, recalls=True, **others)


# Each machine's loop, and the learners that a column's cues light.
LOOPS = {
    "counting": (counting, subsets),
    "contrast": (contrast, subsets),
    "surprise": (surprise, subsets),
    "depth": (depth, subsets),
    "rescorla-wagner": (rescorla_wagner, list),
    "pearce-hall": (pearce_hall, list),
    "mackintosh": (mackintosh, list),
    "configural": (configural, lambda cues: [cues] * bool(cues)),
    "kalman": (kalman, list),
    "associability": (associability, list),
    "mackintosh-extended": (mackintosh_extended, list),
    "hybrid": (hybrid, list),
    "mlab": (mlab, list),
    "td": (td, list),
    "floor": (floor, subsets),
    "promise": (promise, subsets),
    "recall": (recall, subsets),
}

# A setting of each machine that changes what it learns.
RATE = {
    "counting": "recency",
    "contrast": "recency",
    "surprise": "rate",
    "depth": "fast",
    "rescorla-wagner": "alpha",
    "pearce-hall": "salience",
    "mackintosh": "theta",
    "configural": "beta",
    "kalman": "drift",
    "associability": "beta",
    "mackintosh-extended": "beta",
    "hybrid": "gamma",
    "mlab": "attention",
    "td": "alpha",
    "floor": "fast",
    "promise": "datum",
    "recall": "fast",
}


def as_rows(columns, channels):
    """The table that these columns stand for, as one group called G."""
    rows = [f"{c} " + "".join("1" if c in cues else "." for cues, _ in columns) for c in channels]
    f_row = "".join("?" if f is None else ".1"[f] for _, f in columns)
    return "\n".join(["G", *rows, f"F {f_row}\n"])


def random_columns(rng, count, channels):
    """X is always on. Each other channel, and F, comes half the time."""
    kinds = [(channels[0] + cues, f) for cues in ["", *subsets(channels[1:])] for f in (0, 1)]
    return rng.choices(kinds, k=count)
