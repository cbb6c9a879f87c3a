"""How often speech is given to its segment.

    python experiments/following.py DATA [--tuning] [--into-english]

It needs no audio: a simulated translator speaks the references of a 1,000-segment document, with seeded
recognition errors. The MT's translations are kept in `--cache`, which is for one model.
"""

import argparse
import json
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from sets import INTO_ENGLISH, TUNING_STORIES

from dictate.language import written
from dictate.language.lexicon import load_lexicon
from dictate.language.sound import sound
from dictate.mt.translator import load_translator
from dictate.speech.following.follower import Follower
from dictate.speech.following.options import DEFAULTS
from dictate.speech.following.takes import Bookmark
from dictate.speech.following.tracker import Tracker
from dictate.study.manifest import read_manifest

SEGMENTS = 1000
KINDS = ("stories", "news")
TUNING_NEWS = 250  # about the first this many sentences, in whole documents
SKIP = JUMP = 0.05  # shares of the moves
AGAIN = ASIDE = 0.03
ONE_BREATH = 0.1
PAUSES = {".": 0.6, "!": 0.6, "?": 0.6, ",": 0.25}  # the chance of a pause after a mark,
HESITATION = 0.03  # and after any other word
STOP_AT_PAUSE = 0.3  # the chance that the recogniser ends the sentence at a pause after any other word
COMMA_IN_BREATH = 0.3  # the chance that it writes a comma between two segments in one breath
WORD_ERRORS = 0.12


def table(path):
    return read_manifest(path, ["id", "source", "reference"])


def document(data, into_english):
    """Return the rows, and the positions of each kind that are for tuning and for reporting."""
    stories = table(data / ("stories-en" if into_english else "stories-fr") / "manifest.tsv")
    news = table(data / "news-text/en-fr.tsv")[: SEGMENTS - len(stories)]
    if into_english:
        news = [replace(row, source=row.reference, reference=row.source) for row in news]
    tuning = {*TUNING_STORIES, *(row.doc for row in news[:TUNING_NEWS])}
    rows, pools = [*stories, *news], {}
    for at, row in enumerate(rows):
        pools.setdefault((row.doc in tuning, "stories" if at < len(stories) else "news"), []).append(at)
    return rows, pools


def route(pool, moves, chance, remarks=ASIDE):
    """Yield the segments in the order spoken. None is a remark that translates nothing."""
    at = 0
    for _ in range(moves):
        yield pool[at]
        if chance.random() < AGAIN:
            yield pool[at]
        if chance.random() < remarks:
            yield None
        move = chance.random()
        if move < JUMP:
            at = chance.randrange(len(pool))
        else:
            at = (at + (chance.randint(2, 4) if move < JUMP + SKIP else 1)) % len(pool)


def misheard(words, language, chance):
    """Replace, drop and add words. A replacement sounds like the word, if any word does."""
    lexicon, heard = load_lexicon(language), []
    common = lexicon.near(sound("la", language))
    for word in words:
        front, core, back = written.parts(word)
        error = chance.random() / WORD_ERRORS
        if error < 0.7:
            heard.append(front + chance.choice(lexicon.near(sound(core, language)) or common) + back)
        elif 0.85 < error < 1:
            heard += [chance.choice(common), word]
        elif error >= 1:
            heard.append(word)
    return heard or words


def utterances(rows, order, remarks, language, chance):
    """Yield lists of words, each with the segment that it translates."""
    utterance, stops, commas = [], random.Random(len(order)), random.Random(sum(filter(None, order)))
    for segment, following in zip(order, [*order[1:], None], strict=True):
        text = chance.choice(remarks) if segment is None else rows[segment].reference
        words = misheard(written.split(text), language, chance)
        if utterance and utterance[-1][0].endswith(".") and commas.random() < COMMA_IN_BREATH:
            word, earlier = utterance[-1]
            utterance[-1], words[0] = (f"{word[:-1]},", earlier), written.uncapitalised(words[0])
        for at, word in enumerate(words, 1):
            utterance.append((word, segment))
            if at < len(words):
                pause = chance.random() < PAUSES.get(word[-1], HESITATION)
                if pause and word[-1].isalnum() and stops.random() < STOP_AT_PAUSE:
                    utterance[-1], words[at] = (f"{word}.", segment), written.capitalised(words[at])
            else:
                pause = segment is None or following != segment + 1 or chance.random() > ONE_BREATH
            if pause:
                yield utterance
                utterance = []


def segments_of(takes):
    return [take.segment for take in takes for _ in range(take.start, take.end)]


def anywhere(follower, spoken, first):
    """Return each word's segment as `anywhere` first chooses it, and as it leaves it.

    Only the row that is being dictated can still change its source, when later words continue it."""
    bookmark, row, at_once, left = Bookmark(first - 1), [], [], []
    for utterance in spoken:
        old, new = len(row), [word for word, _ in utterance]
        takes = follower.locate([row, new], bookmark).takes
        at_once += segments_of(takes)[old:]
        for take in (take for take in takes if take.end > old):
            if row and not take.continues(old):
                bookmark, row = bookmark if left[-1] is None else Bookmark(left[-1]), []
            del left[len(left) - len(row) :]
            row = [*row, *new[max(take.start - old, 0) : take.end - old]]
            left += [take.segment] * len(row)
    return {"at once": at_once, "as left": left}


def draft(follower, spoken, first):
    """Return each word's segment as `draft` chooses it."""
    tracker, takes = Tracker(follower.locate, Bookmark(first - 1)), []
    for utterance in spoken:
        tracker.add([word for word, _ in utterance])
        takes += tracker.release(keep=2)
    return {"in draft": segments_of([*takes, *tracker.release(keep=0)])}


def choices(follower, spoken, first):
    return anywhere(follower, spoken, first) | draft(follower, spoken, first)


def score(spoken, chosen, rows):
    """Count the utterances whose words mostly went to the right segment, or for a remark to none.

    One that runs over several segments counts once for each."""

    def source(segment):
        return None if segment is None else rows[segment].source

    counts, pieces = Counter(), {}
    words = ((number, segment) for number, utterance in enumerate(spoken) for _, segment in utterance)
    for at, piece in enumerate(words):
        pieces.setdefault(piece, []).append(at)
    for (_, segment), positions in pieces.items():
        kind = "remarks" if segment is None else "utterances"
        counts[kind] += 1
        for name, given in chosen.items():
            if 2 * sum(source(given[at]) == source(segment) for at in positions) > len(positions):
                counts[kind, name] += 1
    return counts


def text(args):
    languages = ("fr", "en") if args.into_english else ("en", "fr")
    translator = load_translator(args.mt or (INTO_ENGLISH if args.into_english else None), *languages)
    rows, pools = document(args.data, args.into_english)
    everyday = table(args.data / "course-fr/manifest.tsv")[0 if args.tuning else 1 :: 2]
    remarks = [row.source if args.into_english else row.reference for row in everyday]
    cache = json.loads(args.cache.read_bytes()) if args.cache.exists() else {}
    options = replace(DEFAULTS, **json.loads(args.options))

    def translate(segment):
        if (text := rows[segment].source) not in cache:
            cache[text] = next(translator.best([text]))
            args.cache.write_text(json.dumps(cache))
        return cache[text]

    for kind in args.kinds:
        pool, counts, began = pools[args.tuning, kind], Counter(), time.process_time()
        for seed in range(args.sittings):
            chance = random.Random(seed)
            order = list(route(pool, args.moves, chance, args.remarks))
            spoken = list(utterances(rows, order, remarks, languages[1], chance))
            model = None if args.lists_only else translator
            follower = Follower([row.source for row in rows], languages, translate, model, options)
            counts += score(spoken, choices(follower, spoken, pool[0]), rows)
        shares = (
            f"{what} {when}: {counts[what, when]} of {counts[what]}, {counts[what, when] / counts[what]:.1%}"
            for what in ("utterances", "remarks")
            for when in ("at once", "as left", "in draft")
        )
        milliseconds = 1000 * (time.process_time() - began) / (counts["utterances"] + counts["remarks"])
        print(kind, *shares, f"{milliseconds:.0f} ms of CPU each", sep=" | ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true", help="speak the tuning documents")
    parser.add_argument("--into-english", action="store_true")
    parser.add_argument("--mt")
    parser.add_argument("--lists-only", action="store_true", help="use the MT as a server is used")
    parser.add_argument("--remarks", type=float, default=ASIDE, help="their chance after each segment")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--moves", type=int, default=100, help="in each sitting")
    parser.add_argument("--sittings", type=int, default=4)
    parser.add_argument("--options", default="{}", help="a JSON object of FollowingOptions")
    parser.add_argument("--cache", type=Path, default=Path("translations.json"))
    text(parser.parse_args())


if __name__ == "__main__":
    main()
