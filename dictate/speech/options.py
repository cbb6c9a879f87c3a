"""The hand-set numbers that steer recognition. An experiment sets any of them as `options.NAME`.

Scores are natural logarithms (nats). A log frequency is the natural logarithm of a word's share of running
text. The weights that are fitted to recordings are in `lattice/weights.json` instead.
"""

from dataclasses import dataclass

from dictate.audio.endpointing import EndpointingOptions
from dictate.evidence.options import EvidenceOptions


@dataclass(frozen=True)
class EncoderOptions:
    """How Whisper's 30 s of padding is abridged."""

    dense_padding: int = 16  # frames kept one by one after the speech, where the decoder looks for its end
    sparse_padding: int = 38  # frames that stand for the rest, each weighted by how many it replaces
    registers: int = 8  # positions that the encoder uses as scratch space; with none it garbles the speech
    deep_layers: int = (
        24  # an encoder this deep works in its padding too, and with few frames errs twice as often,
    )
    deep_factor: int = 3  # so it gets this many times the sparse frames and registers


@dataclass(frozen=True)
class FirstPassOptions:
    """Greedy decoding, with and without the best translation as a prompt."""

    max_prompt_tokens: int = 160  # leaves room for the text in the decoder's 448 positions
    prompt_floor: float = -1.2  # nats by which a prompt may lower a token: it may only have failed to copy
    prompt_floor_growth: float = 2.0  # times that floor added when the sound leaves Whisper wholly in doubt
    unprompted_share: float = 0.5  # of the joint score, in clear sound
    unprompted_share_drop: float = 0.3  # taken off that share when the sound leaves Whisper wholly in doubt

    fusion_weight: float = 0.2  # for live words, a token gains this times log(1 + p / fusion_floor)
    fusion_floor: float = 0.002  # the n-gram probability below which a token gains next to nothing
    fusion_order: int = 4  # tokens in an n-gram
    fusion_texts: int = 20  # expected texts in that model; longer lists add only rare n-grams
    fusion_beam: int = 8  # Whisper's best tokens that may gain, so that fusion cannot invent a word
    token_beam: float = 10.0  # nats below the best beyond which a token is never a rival

    last_word_s: float = 0.45  # speech beyond the decoder's attention that the last word accounts for
    uncovered_cost: float = 14.0  # nats for ending the text, for each further second of speech
    skipped_s: float = 1.3  # speech leapt over in one step, beyond which the pass is redone unprompted
    skipped_words: int = 2  # the redone pass is also taken if it has more than this many extra words

    echo_tokens: int = 4  # the shortest unspoken repeat that is dropped; attention may rest on fewer
    tokens_per_s: float = 14.0  # the limit on the text's length: twice what fast speech needs
    spare_tokens: int = 10  # added to that limit, for very short speech
    max_tokens: int = 280  # what the longest prompt leaves of the decoder's positions
    loop_repeats: int = 3  # a stretch written this often in a row is a loop and not speech,
    loop_tokens: int = 16  # if the repeats also cover about this many tokens
    broken_loops: int = 3  # after which decoding goes on, since speech is left; one more ends the text

    draft_count: float = 10.0  # speculative decoding: the draft's count, so that it outvotes the translations
    min_speculation: int = 3  # tokens guessed after a wrong guess; doubled after a right one
    max_speculation: int = 24  # tokens; more cost as much as a step of their own
    attention_lead: int = 6  # frames into a word at which the decoder looks as it writes the word


@dataclass(frozen=True)
class CandidateOptions:
    """Which edits to the first pass enter the lattice."""

    branches: int = 14  # runner-up tokens that are followed; each costs a few decoder steps
    branch_margin: float = 4.5  # nats by which a runner-up may have lost
    branch_rivals: int = 4  # tokens considered at each position
    mark_bonus: float = 3.0  # nats for adding the name of a mark, which Whisper tends to write as the mark
    heard_mark_bonus: float = 12.0  # the same if an earlier pass heard the name: a spoken mark always wins
    branch_words: int = 3  # within which a branch must rejoin; twice as many if a prompt prefers it
    tokens_per_word: int = 2  # the allowance of a branch for each of those words

    doubtful_word: float = -0.25  # log probability below which words one phoneme away are tried too
    lexicon_words: int = 24  # like-sounding words kept for each word, by the n-gram model
    homophones: int = 6  # of one sound, commonest first; later ones are mostly misspellings
    phrase_distance: float = 0.4  # share of phonemes by which an expected phrase may differ
    longest_stretch: int = 4  # recognised words that one expected phrase may replace
    function_word: float = -7.5  # log frequency of words, such as articles, that run into their neighbours

    edits_per_word: int = 8  # kept with a rough score, to be offered as the word's alternatives
    first_round: int = 21  # edits whose own words are force-scored, without the prompt
    first_round_beam: float = -11.0  # the least rough score, in nats, that enters that round
    second_round: int = 9  # of those, the edits that are scored in full, with the words after them
    second_round_beam: float = -6.5  # the least score that enters that round
    round_spread: int = 3  # one word takes at most one in this many of a round's places


@dataclass(frozen=True)
class FeatureOptions:
    """How an edit is measured."""

    look_ahead: int = 2  # words after an edit whose scores it is taken to alter
    optimistic_token: float = -0.5  # log probability assumed for a token not yet run, lest it be pruned
    typical_token: float = -2.0  # the same for the internal LM, where optimism would count against the edit
    optimistic_gain: float = 1.5  # nats that a following word is assumed to gain at most, until it is run

    veto_margin: float = -4.0  # nats lost without the prompt, beyond which the word was plainly heard
    max_internal_lm: float = 8.0  # nats: more is an artefact of a decoder that was not trained without sound
    max_raw_mt: float = 10.0  # nats: the MT rules out any wording but its own by far more than is just
    mt_trust: float = 0.7  # the share of words that the MT is first assumed to explain
    mt_trust_steps: int = 5  # of expectation-maximisation, which re-estimates that share on the first pass
    least_support: float = -4.0  # nats by which a word may count as less likely than chance
    mt_tokens: int = 100  # of a sentence, beyond which the MT has no say: T5 always ends by the 113th
    mt_history: int = 60  # words before the cursor that the MT is given
    sentence_change_at_stop: float = 0.3  # in matched words: passing to the source's next sentence at a stop
    sentence_change: float = 2.5  # the same anywhere else

    coverage_letters: int = (
        2  # an edit that adds or removes no more only respells, and covers the same speech
    )
    coverage_slack_s: float = 0.05  # by which words may last longer than their letters account for

    name_probability: float = -10.0  # log probability, anywhere in the translation, of a name of the source
    misspelt_frequency: float = -12.5  # log frequency below which a word may be a name's misspelling
    recurrence: float = 0.05  # probability of a once corrected word, where its source word recurs
    max_favour: float = 6.0  # nats that such a word gains at most
    grammar_gain: float = 3.0  # nats a word by which Vosk's small grammar outscores its general model


@dataclass(frozen=True)
class RescoringOptions:
    """From the lattice to the text, and the help with correcting it."""

    posterior_scale: float = 0.4  # of the scores: weights that pick the best path make it look too sure
    hypotheses: int = 10  # whole texts kept with a recognition
    pooled_share: float = 0.7  # of a whole document's n-gram model, against the word frequencies

    alternatives: int = 30  # ranked for a list, which shows the first nine that the dictionary passes
    alternative_distance: float = 0.5  # as `phrase_distance`, but wider, since the word is known to be wrong
    unheard_probability: float = -9.0  # log probability of a replacement that the lattice did not hold
    revised_words: int = 3  # after a fix, which may need to agree with it
    revised_edits: int = 8  # that the MT scores then
    revision_homophone: float = -2.5  # log odds of a homophone that the lattice did not hold
    revision_caution: float = 1.0  # nats against changing a word that the translator has already seen
    revision_mt: float = 0.5  # the weights of that second look: the MT's score,
    revision_ngram: float = 0.15  # the n-gram model's,
    revision_distance: float = -1.0  # and each phoneme of difference


@dataclass(frozen=True)
class PassageOptions:
    """How bursts are heard together."""

    window_s: float = 16.0  # the longest run of chunks that is heard as one, which bounds the wait for it
    short_window_s: float = 4.0  # less is misheard alone, so for such a chunk a window may grow
    max_window_s: float = 28.0  # up to this, which leaves Whisper some padding
    join_lead_frames: int = 8  # of 32 ms, kept in front of speech at a join; more sounds like a full stop
    short_pause_s: float = 0.3  # a pause that may be a breath or a comma
    long_pause_s: float = 0.6  # a pause in which the speaker thought
    burst_pause_s: float = 0.5  # the same between two chunks, where only the silence's edges are kept


@dataclass(frozen=True)
class DisfluencyOptions:
    """Which words may be dropped as not meant."""

    longest_reparandum: int = 6  # words that a repair may replace
    longest_rewording: int = 3  # words that the source calls for, and that may still give way to worse ones
    longest_retrace: int = 24  # the same when the repair begins with the same words
    repeated_function_word: float = -7.0  # log frequency above which a word said twice is hardly emphasis
    sure_aside_words: int = 4  # an aside this long, which no translation holds, is no part of the text
    aside_distance: float = 0.25  # share of phonemes by which a common aside may have been misheard
    max_drop_evidence: float = 12.0  # nats that any one of the MT's scores may count for
    drop_margin: float = 1.2  # nats asked of a drop beyond even odds: a lost word is worse than a stray one
    letter_s: float = 0.1  # the most speech that one letter of a word accounts for
    unaccounted_s: float = 0.7  # speech beyond that, which means that words are missing
    unaccounted_confidence: float = 0.3  # given to the word in front of them, so that it is marked
    safe_drop: float = 1.0  # log odds of a drop that needs no MT, besides one for each word


@dataclass(frozen=True)
class Options(
    DisfluencyOptions,
    PassageOptions,
    RescoringOptions,
    FeatureOptions,
    CandidateOptions,
    FirstPassOptions,
    EncoderOptions,
    EvidenceOptions,
    EndpointingOptions,
):
    """The options of every stage."""


DEFAULTS = Options()
