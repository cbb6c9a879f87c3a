"""`simulate correction` on the held-out recordings of many voices and of hesitant speech, in both settings.

python experiments/correction.py ../shared/data FOLDER [--sets NAME...] [--settings default small]

FOLDER keeps the lattices, as for `recognition.py`, and holds what `hesitant.py` made. A kept lattice does not
change with what has been learnt, so learning is off.
"""

import argparse
from collections import Counter
from pathlib import Path

import lattices
import sets

from dictate.study.simulation.correction import correction

GROUPS = {
    "Many voices": ("voices-fr", "german", "english", "romanian"),
    "Hesitant": ("hesitant-fr", "spliced-fr", "spliced-de", "spliced-en", "meetings-en"),
}
PASSES = {"default": "two", "small": "small"}
SHARES = {
    "keys": ("keys", "keys_plain"),
    "navigation": ("keys_navigation", "keys_plain_navigation"),
    "fixing": ("keys_fixing", "keys_plain_fixing"),
    "in_alternatives": ("stretches_in_alternatives", "stretches"),
    "words alone": ("word_stretches_in_alternatives", "word_stretches"),
}


def report(title: str, counts: Counter[str]) -> None:
    shares = (
        f"{name} {counts[part]}/{counts[whole]} = {counts[part] / max(counts[whole], 1):.2f}"
        for name, (part, whole) in SHARES.items()
    )
    print(f"{title}, {counts['segments']} clips: {', '.join(shares)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="*", default=[], metavar="NAME")
    parser.add_argument("--settings", nargs="*", default=list(PASSES), choices=PASSES)
    args = parser.parse_args()
    every = sets.held_out(args.data)
    every |= sets.spliced(args.folder, "held_out", every)
    for setting in args.settings:
        for group, names in ({"Pooled": args.sets} if args.sets else GROUPS).items():
            pooled = Counter[str]()
            for name in names:
                clips, kept = every[name], args.folder / "lattices"
                with lattices.service_for(clips, kept, passes=PASSES[setting]) as service:
                    figures = correction(service, clips.rows, learning=False)
                counts = Counter({key: value for key, value in figures.items() if isinstance(value, int)})
                report(f"  {name}", counts)
                pooled.update(counts)
            report(f"{group}, {setting}", pooled)


if __name__ == "__main__":
    main()
