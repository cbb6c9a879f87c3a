"""Every action that has a key: what the help screen says of it, and what it does."""

from collections.abc import Callable
from dataclasses import dataclass

from dictate.tui.desk import Desk
from dictate.workbench.editing import reshaping
from dictate.workbench.editing.inserting import insert_item
from dictate.workbench.editing.tagging import place_tag
from dictate.workbench.editing.words import Motion


@dataclass(frozen=True)
class Key:
    action: str  # its name in `bindings.DEFAULTS`
    help: str
    do: Callable[[Desk], object]


def _view(name: str) -> Callable[[Desk], None]:
    def open_view(desk: Desk) -> None:
        from dictate.tui import views  # its widgets would delay the first screen

        getattr(views, name)(desk)

    return open_view


def _show_help(desk: Desk) -> None:
    from dictate.tui import views

    labels = desk.keys.labels
    rows = {
        heading: [(labels(key.action), key.help) for key in keys if labels(key.action)]
        for heading, keys in SECTIONS.items()
    }
    views.show_help(desk, rows)


SECTIONS: dict[str, list[Key]] = {
    "Translating": [
        Key("microphone", "Switch the microphone on or off", lambda d: d.speech_input.switch()),
        Key("confirm", "Confirm, and go to the next unconfirmed segment", lambda d: d.speech_input.confirm()),
        Key("take_word", "Take the next word of the grey completion", lambda d: d.forward(Motion.RIGHT)),
        Key("take_all", "Take all of it", lambda d: d.forward(Motion.END)),
        Key(
            "suggestions",
            "Use a memory match or the MT's translation",
            lambda d: d.bench.corrector.list_suggestions(),
        ),
        Key("copy_source", "Copy the source into the translation", lambda d: d.bench.copy_source()),
        Key(
            "tag",
            "Place the next tag, or move the nearest; a pair goes round the selection",
            lambda d: place_tag(d.editor),
        ),
        Key(
            "insert_item",
            "Insert the source's next number, address, reference or name",
            lambda d: insert_item(d.editor),
        ),
    ],
    "Correcting": [
        Key("next_doubt", "Next doubtful word; then 1 to 9 picks", lambda d: d.tab()),
        Key("previous_doubt", "Previous doubtful word", lambda d: d.bench.corrector.previous_doubt()),
        Key(
            "alternatives",
            "Alternatives for the word at the cursor",
            lambda d: d.bench.corrector.list_choices(),
        ),
        Key(
            "any_word",
            "The likeliest fixes, and a letter for each word, in the completion too",
            lambda d: d.bench.corrector.show_labels(d.bench.autocomplete.ghost),
        ),
        Key("put_back", "Put back what was changed or dropped for you", lambda d: d.bench.put_back()),
        Key("replay", "Replay the selected words, or the segment", lambda d: d.speech_input.replay()),
        Key("close", "Close the list, the completion or the notice", lambda d: d.escape()),
        Key("undo", "Undo", lambda d: d.editor.undo()),
        Key("redo", "Redo", lambda d: d.editor.redo()),
        Key("pass_on", "Pass a fix on to the sentence's repetitions", lambda d: d.bench.pass_on_fix()),
        Key("add_term", "Add the selected words to the glossary", _view("add_term")),
    ],
    "Editing": [
        Key("select_all", "Select the whole translation", lambda d: d.select_all()),
        Key("delete_word", "Delete the word before the cursor", lambda d: d.editor.delete(Motion.WORD_LEFT)),
        Key("delete_next_word", "Delete the word after it", lambda d: d.editor.delete(Motion.WORD_RIGHT)),
        Key("copy", "Copy the selection, or the whole translation", lambda d: d.copy()),
        Key("cut", "Cut the selection", lambda d: d.cut()),
        Key("paste", "Paste what was copied here", lambda d: d.editor.type(d.app.clipboard)),
        Key("split", "Split the segment", _view("split")),
        Key("merge", "Merge it with the next", lambda d: reshaping.merge(d.editor)),
    ],
    "Moving about": [
        Key("up", "Line above, then the previous segment", lambda d: d.vertical(-1)),
        Key("down", "Line below, then the next segment", lambda d: d.vertical(1)),
        Key("previous_segment", "Previous segment", lambda d: d.editor.go(d.editor.index - 1)),
        Key("next_segment", "Next segment", lambda d: d.editor.go(d.editor.index + 1)),
        Key("first_segment", "First segment", lambda d: d.editor.go(0)),
        Key("last_segment", "Last segment", lambda d: d.editor.go(len(d.bench.job.segments))),
        Key("next_unconfirmed", "Next unconfirmed segment", lambda d: d.bench.go_to_unconfirmed()),
        Key("go_to", "Go to a segment by its number", _view("go_to")),
        Key("find", "Find and replace", _view("find")),
        Key("find_again", "Find again", _view("find_again")),
        Key("concordance", "Concordance: search the memory", _view("concordance")),
    ],
    "Revising": [
        Key("revision", "Revision view: filter, listen, and mark as revised", _view("revision")),
        Key("next_finding", "Next warning", lambda d: d.bench.warnings.go_to_next()),
        Key("dismiss", "Dismiss the warning", lambda d: d.bench.warnings.dismiss()),
        Key("note", "A note or a query for the client", _view("note")),
    ],
    "The session": [
        Key("help", "Help", _show_help),
        Key("pause", "Pause the clock", lambda d: d.bench.pause()),
        Key("notepad", "Notepad; it stops the clock", _view("notepad")),
        Key("read", "Read the source", _view("read")),
        Key("translation_alone", "Show the translation alone, or both again", lambda d: d.switch_view()),
        Key("summary", "Summary of your speed", _view("summary")),
        Key("theme", "Dark or light theme", lambda d: d.switch_theme()),
        Key("save", "Not needed: every key is saved", lambda d: d.confirm_saved()),
        Key("quit", "Quit", lambda d: d.leave()),
    ],
}

_MOTIONS = {
    "left": Motion.LEFT,
    "right": Motion.RIGHT,
    "home": Motion.HOME,
    "end": Motion.END,
    "ctrl+left": Motion.WORD_LEFT,
    "ctrl+right": Motion.WORD_RIGHT,
    "alt+left": Motion.WORD_LEFT,
    "alt+right": Motion.WORD_RIGHT,
}


def _move(motion: Motion, select: bool) -> Callable[[Desk], None]:
    return lambda desk: desk.editor.move(motion, select=select)


def _shifted(name: str) -> str:
    *modifiers, key = name.split("+")
    return "+".join([*modifiers, "shift", key])


ACTIONS = {key.action: key.do for keys in SECTIONS.values() for key in keys}
EDITING: dict[str, Callable[[Desk], object]] = {  # by key, for those that no action has
    "backspace": lambda desk: desk.editor.delete(Motion.LEFT),
    "delete": lambda desk: desk.editor.delete(Motion.RIGHT),
    **{name: _move(motion, select=False) for name, motion in _MOTIONS.items()},
    **{_shifted(name): _move(motion, select=True) for name, motion in _MOTIONS.items()},
}
