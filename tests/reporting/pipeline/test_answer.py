from bearingdx.reporting.pipeline.answer import answer, answer_under_noise


def scores(**methods):
    return {
        name: {"accuracy": accuracy, "accuracy_interval": (low, high)}
        for name, (low, accuracy, high) in methods.items()
    }


def said(**methods):
    return " ".join(answer(scores(**methods), 200, "new bearings", 0.25))


def test_a_method_did_best_only_if_no_interval_reaches_its_own():
    clear = said(a=(0.5, 0.6, 0.7), b=(0.8, 0.9, 0.95))
    assert clear.startswith("b did best: it labelled 90.0 % of 200 test windows")
    assert "Clearly behind: a (60.0 %)." in clear
    assert "chance" not in clear

    close = said(a=(0.5, 0.6, 0.7), b=(0.8, 0.9, 0.95), c=(0.7, 0.75, 0.81))
    assert close.startswith("b scored highest")
    assert "the interval of c (75.0 %), so the lead may be chance. Clearly behind: a " in close


def test_a_tie_has_no_winner():
    text = said(a=(0.9, 1, 1), b=(0.5, 0.6, 0.7), c=(0.9, 1, 1), d=(0.9, 1, 1))
    assert text.startswith("a, c and d tied: each labelled 100.0 %")


def test_a_lone_method_is_compared_with_guessing_alone():
    assert said(a=(0.3, 0.4, 0.5)).startswith("a labelled 40.0 %")
    assert said(a=(0.3, 0.4, 0.5)).endswith("commonest class gives 25.0 %.")
    assert said(a=(0.2, 0.4, 0.5)).endswith("does not show that anything was learnt.")


def test_a_lead_under_noise_comes_with_its_doubt_and_its_advantage():
    noisy = scores(a=(0.5, 0.6, 0.8), b=(0.7, 0.9, 0.95))
    assert answer_under_noise(noisy, -4.0, ["b"]) == (
        "In the heaviest noise tested, at -4 dB, b led, and labelled 90.0 % correctly; that lead "
        "over a may be chance. Only b trained with added noise."
    )
    assert "Only" not in answer_under_noise(noisy, -4.0, ["a", "b"])
