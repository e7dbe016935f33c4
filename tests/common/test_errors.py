from evoarena.common.errors import suggestion


def test_a_slip_gets_the_nearest_choice_whatever_its_case():
    assert suggestion("NEARSTENEMY", ["nearestEnemy", "nearestAmmo"]) == "Did you mean 'nearestEnemy'?"


def test_a_word_near_nothing_gets_the_choices():
    assert suggestion("zzz", ["b", "a"]) == "Choose from: a, b."
    assert suggestion("zzz", []) == "There are none."
    assert suggestion("zzz", [f"{number:03}" for number in range(500)]).endswith("038, 039, ...")
