"""Working, semantic, episodic and procedural memory in one support case. The customer is invented.

python examples/support_agent.py
"""

import tempfile
from pathlib import Path

from wellworn import Memory

with (
    tempfile.TemporaryDirectory() as folder,
    Memory(Path(folder, "memory.db"), "support") as memory,
):
    # Procedural: how it is done. Shared by all customers.
    memory.refine_procedure("troubleshoot_login", "Check token expiry first.")

    # Semantic and episodic: what is true of one customer, and what happened to her.
    ada = memory.scope(subject="ada")
    ada.learn_fact("subscription_tier", "free")
    ada.learn_fact("subscription_tier", "pro")
    ada.record_episode("Login failed on an expired session token", "A new token fixed it")

    # Working: the case in hand, stored as it changes.
    task = ada.tasks.open("Troubleshoot a failed login")
    print(task.advice.text)
    task.working.remember_decision("Leave the password alone", "the token is what expired")
    task.working.remember_blocker("Waiting for the customer to try again")
    task.working.add_next_action("Confirm that the login works")

    # Another agent, in any process, takes over.
    resumed = ada.tasks.get(task.id)
    print("\n" + resumed.handoff())
    resumed.working.resolve_all_blockers()
    resumed.close("success", ratings=dict.fromkeys(resumed.offer_ids, True))

    print("\nAda's facts:", *(fact.text for fact in ada.facts.list()), sep="\n- ")
    print("Ben's facts:", memory.scope(subject="ben").facts.list())
