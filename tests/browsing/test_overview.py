from wellworn.api.memory import session_of
from wellworn.browsing import overview, provenance
from wellworn.interfaces.cli.demo import COMMAND, ERROR, SAMPLES


def test_offers_are_counted_by_day_and_outcome(memory):
    procedure = memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    for view, helped in ((memory, True), (memory.scope(subject="alice"), False), (memory, None)):
        (offer,) = view.recall("rotate the TLS certificate").procedures
        if helped is not None:
            view.rate(offer.id, helped)
    memory.procedures.rate(procedure.id, True)  # a rating, but no offer
    days = overview.offers_by_day(session_of(memory), 7)
    assert len(days) == 7
    assert [sum(counts) for counts in list(zip(*days, strict=True))[1:]] == [2, 1, 1]
    assert overview.direct_votes(session_of(memory), 7) == 1
    assert not any(d.offers for d in overview.offers_by_day(session_of(memory).within("blog"), 7))


def refusals(memory):
    return [each for each in overview.repeated_errors(session_of(memory)) if "refused" in str(each)]


def test_an_error_is_counted_before_its_fix_was_offered_and_since(memory):
    runs = memory.learn(SAMPLES).episodes
    (unknown,) = refusals(memory)
    assert (unknown.known, unknown.before, unknown.since) == (None, (2, runs), (0, 0))
    memory.fixes.find(command=COMMAND, output=ERROR)
    memory.brief()  # names the fix, though the error has not come up
    for number in range(3):
        memory.record_episode(f"Run {number}")
    memory.fixes.find(command=COMMAND, output=ERROR)
    (known,) = refusals(memory)
    assert (known.before, known.since) == ((3, runs), (1, 3))


def test_only_the_latest_runs_on_each_side_are_compared(memory, monkeypatch):
    monkeypatch.setattr(overview, "RUNS_COMPARED", 2)
    memory.learn(SAMPLES)
    for asked in range(3):
        for number in range(2):
            memory.record_episode(f"Run {asked} {number}")
        memory.fixes.find(command=COMMAND, output=ERROR)
    (found,) = refusals(memory)
    assert (found.before, found.since) == ((1, 2), (1, 2))


def test_what_is_failing_stale_or_saved_twice_needs_a_look(memory):
    add = memory.procedures.add
    add("Sound", ["fine"])
    failing, fix = add("Clear the cache", ["flush"]), memory.fixes.add("disk is full", "wait")
    twins = {add(f"{verb} the certificate", ["certbot renew"]).id for verb in ("Renew", "Rotate")}
    stale = add("Old way", ["make old"])
    stale.status = "stale"
    memory.procedures.forget(stale.id)
    memory.procedures.add_many([stale])
    for _ in range(3):
        memory.procedures.rate(failing.id, False)
        memory.fixes.rate(fix.id, False)
    *single, pair = overview.concerns(session_of(memory))
    found = [(concern.kind, concern.lesson.id) for concern in single]
    assert found == [("failing", failing.id), ("failing", fix.id), ("stale", stale.id)]
    assert {pair.lesson.id, pair.twin.id} == twins


def test_an_episode_shows_which_of_its_steps_were_kept(memory):
    memory.learn(SAMPLES)
    (fix,) = (each for each in memory.fixes.list() if "refused" in each.error)
    episode = memory.episodes.get(fix.source_episodes[0])
    learned = provenance.learned_from(session_of(memory), episode)
    holders = list(zip(episode.steps, learned.kept, strict=True))
    assert "docker compose up -d db" in [step.command for step, kept in holders if fix in kept]
    assert any(set(map(id, kept)) & set(map(id, learned.procedures)) for _, kept in holders)
    assert [step.action for step, kept in holders if not kept]
