"""The follower's numbers. Costs are in nats, and lengths in letters.

They were set on the tuning documents of `experiments/following.py`.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class FollowingOptions:
    # How likely one word is as the translation, or the mishearing, of another
    least_cosine: float = 0.1  # embeddings that are further apart are unrelated
    full_cosine: float = 0.45  # from here on they are taken for translations
    least_spelling: float = 0.6  # the same for the share of letters in common
    embedding_weight: float = 0.5  # against the very same word

    # How likely a word is in a segment's translation
    source_trust: float = 0.35  # the share of the spoken words that the source's words account for
    translation_trust: float = 0.7  # the same for the words of its translation
    spelling_trust: float = 0.1  # the same with no MT, when only spellings can be compared
    number_trust: float = 0.85  # the same for digits, which a translator copies
    rarest: float = 1e-4  # the least frequency of a word, which bounds what one chance match can prove
    document_share: float = 0.3  # of its matches all over the document, added to a word's frequency
    prior_segments: int = 30  # a shorter document says little about which of its words are common in it
    least_odds: float = 0.1  # a match that proves less is passed over, for speed
    diagonal: float = 0.75  # the share of the words that stand about where their counterparts do
    spread: float = 0.15  # how near that is, as a share of the segment's length,
    least_spread: float = 8.0  # plus this

    # The MT model's evidence for a word: log(unexplained + explained * ratio ** surprisal_power), where the
    # ratio is that of the word's surprisals without the source and with it
    unexplained: float = 0.4
    explained: float = 0.16
    surprisal_power: float = 1.9
    least_surprisal: float = 0.06  # added to both, since the model is often too sure
    most_word_evidence: float = 4.5
    reading_weight: float = 1.1  # of that evidence,
    source_weight: float = 0.7  # and of the source's words beside it
    words_read: int = 50  # of one sentence; T5 ends any text by its 113th token
    stray_stop: float = 3.5  # the cost of a stop where the source has none
    sentence_spoken: float = 0.6  # the share of a source sentence's length from which a stop ends it

    # How long a take is
    length_ratio: float = 1.1  # of a translation to its source, until the MT has shown better
    length_slack: float = 12.0  # added to both lengths, since short segments vary most
    length_deviation: float = 0.19  # of the logarithm of their ratio
    longest: float = 2.0  # the most that ratio can be
    broken_off: float = 5.0  # the most that stopping early costs
    unfinished: float = 0.5  # the same for the last take, which may yet go on
    unfinished_at_stop: float = 3.5  # or this, if it ends like a sentence
    going_on: float = 2.5  # after a pause, for a take that already has its whole length,
    long_enough: tuple[float, float] = (0.8, 1.1)  # rising between these shares of the expected one
    complete: float = 0.75  # the share of the expected length at which the next segment is expected

    # Where the next take is. The next segment costs nothing.
    again: float = 3.0
    skip: float = 3.0  # over one segment; also back by one
    further: float = 0.7  # each further segment,
    reach: int = 4  # up to this many
    jump: float = 0.5  # anywhere, plus the logarithm of the number of segments
    done: float = 1.0  # on top, for a segment that needs no translation
    nowhere: float = 2.8  # for speech that fits no segment, plus this
    word_nowhere: float = 0.4  # for each further word, since most remarks are short,
    still_nowhere: float = 2.0  # or this, for a word that begins a sentence after a pause

    # Where a take may begin. After a stop and a pause it costs nothing.
    without_stop: float = 1.0  # after a pause alone,
    without_capital: float = 1.5  # and on top, with a small letter
    at_stop: float = 1.0
    at_comma: float = 3.0
    in_phrase: float = 8.0
    unpunctuated: float = 3.0  # anywhere, with an engine that writes no marks

    # How widely the search looks
    paths: int = 6  # that are continued at each word
    beam: float = 6.0  # behind the best path, beyond which a take is not read on
    beam_for_ending: float = 2.5  # the same for a take to begin, but after a pause or a stop
    skim_weight: float = 1.3  # of a skimmed score, in the estimate of what reading would give
    words_skimmed: int = 16  # from where a take may begin
    early_end: float = 0.6  # or up to a pause or a stop, from this share of the segment's length on
    shortlist: int = 9  # segments that may then be read, after a pause or a stop; elsewhere, one
    hope: float = 0.8  # what reading is hoped to add to a skimmed word there,
    words_hoped: int = 8  # for up to this many words,
    margin: float = 1.0  # plus this for the whole take
    level_margin: float = 2.0  # behind the leading segment's estimate, within which a rival is read


DEFAULTS = FollowingOptions()
