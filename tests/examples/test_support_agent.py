import runpy
from pathlib import Path


def test_it_goes_through_all_four_kinds_of_memory(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "support_agent.py"))
    advice, handoff, facts = capsys.readouterr().out.rsplit("\n\n", 2)
    assert "Check token expiry first." in advice and "expired session token" in advice
    assert "Waiting for the customer" in handoff and "the token is what expired" in handoff
    assert "subscription_tier: pro" in facts and "Leave the password alone" in facts
    assert facts.endswith("Ben's facts: []\n")
