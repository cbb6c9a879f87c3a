import pytest
from rapidfuzz.distance import Levenshtein

from dictate.language.sound import fingerprint, sound, sounds

HOMOPHONES = {
    "fr": "gêné gênée gêner gênez, mange mangent manges, ses ces c'est s’est sait, a à as, vert verre "
    "vers ver, l'eau lot, cent sans sang s'en sent, était étaient, mer mère maire, vin vingt vain "
    "vint 20, cette sept cet, foi fois foie, ou où houe, on ont, peu peut peux, quand qu'en camp, "
    "temps tant t'en, compte conte comte, cour cours court courent, voix voie voient, la l'a là, "
    "pain pin peint, quel quelle qu'elle, sœur soeurs, aime aiment, crie crient cri, travail "
    "travaille, près prêt, eu eut, leur l'heure, encre ancre",
    "en": "there their they're, to too two 2, right write rite, sea see, knight night, one won, our hour,"
    " no know, new knew, its it's, weak week, piece peace, whole hole, would wood, by buy, ate "
    "eight, rode road, for four, male mail, passed past, flower flour, which witch, hear here, sun "
    "son, threw through, wait weight, blue blew, your you're, plain plane, cent sent, be bee, steak"
    " stake, wear where, meet meat, site sight cite",
    "de": "das dass, seid seit, Rad Rat, mehr Meer, viel fiel, Lied Lid, wahr war, Seite Saite, Stadt "
    "statt, Leute läute, wieder wider, Lärche Lerche, ist isst, Ferse Verse",
    "es": "hola ola, vaca baca, haya halla, tuvo tubo, casa caza, hecho echo, él el, hierba yerba, gira jira",
}


@pytest.mark.parametrize("language", HOMOPHONES)
def test_homophones_share_a_key_and_other_words_do_not(language):
    keys = {group: set(sounds(group.split(), language)) for group in HOMOPHONES[language].split(", ")}
    assert {group: found for group, found in keys.items() if len(found) > 1} == {}
    assert len(set.union(*keys.values())) == len(keys)


@pytest.mark.parametrize(("one", "other"), [("fanètre", "fenêtre"), ("poisson", "poison"), ("vent", "vont")])
def test_near_words_are_one_edit_apart(one, other):
    assert Levenshtein.distance(sound(one, "fr"), sound(other, "fr")) == 1


@pytest.mark.parametrize(
    ("whole", "parts"), [("l'avoir", "la voir"), ("plutôt", "plus tôt"), ("davantage", "d' avantage")]
)
def test_keys_join(whole, parts):
    assert sound(whole, "fr") == "".join(sounds(parts.split(), "fr")) == sound(parts, "fr")


def test_without_rules_the_key_is_the_spelling_without_accents():
    assert sounds(["Mâță", "", "a\nb"], "ro") == ["MATA", "", "AB"]
    assert fingerprint("ro") != fingerprint("fr")
