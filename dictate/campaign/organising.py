"""The organiser's decisions: the rules, and which post-edits count as references."""

import dataclasses
from collections.abc import Mapping

import msgspec

from dictate.campaign.dealing import reshare
from dictate.campaign.rules import Rules
from dictate.campaign.store import Campaign
from dictate.errors import InputError


def changed(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """Values may be text, as forms and command lines give them."""
    values = dataclasses.asdict(rules)
    if unknown := sorted(set(changes) - set(values)):
        raise InputError(f"There is no rule '{unknown[0]}'. Use one of {', '.join(values)}.")
    for name, value in changes.items():
        try:
            rules = msgspec.convert(dataclasses.asdict(rules) | {name: value}, Rules, strict=False)
        except msgspec.ValidationError as error:
            reason = "Use a code such as fr or fr-CA" if "language" in name else str(error).split(" - at")[0]
            raise InputError(f"'{value}' will not do for {name.replace('_', ' ')}. {reason}.") from None
    return rules


def set_rules(campaign: Campaign, changes: Mapping[str, object]) -> None:
    """Call it inside `writing()`."""
    old = campaign.rules
    new = changed(old, changes)
    if new.fluency != old.fluency and campaign.value("SELECT sum(done) FROM progress WHERE kind = 'grade'"):
        raise InputError("Grading has begun, so the fluency scale cannot change. Start another campaign.")
    campaign.run("UPDATE campaign SET rules = ?", msgspec.json.encode(new).decode())
    if (new.own_post_edits, new.post_edits_only) != (old.own_post_edits, old.post_edits_only):
        campaign.outdate_scores()
    reshare(campaign)


def use_as_references(campaign: Campaign, use: bool, task: int | None = None) -> int:
    """Accept or withdraw one post-edit, or all so far. Gives the number that changed."""
    which, values = ("", ()) if task is None else ("AND id = ?2", (task,))
    with campaign.writing():
        count = campaign.run(
            f"UPDATE tasks SET reference = ?1 WHERE done = 1 AND kind = 'edit' AND reference != ?1 {which}",
            use,
            *values,
        ).rowcount
        if count:
            campaign.outdate_scores()
    return count
