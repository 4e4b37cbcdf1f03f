-- An index for each list and order of the dashboard, so that a page costs the same in any store.
-- The expressions must match those in listings.py to the letter.

CREATE INDEX procedures_shelved_by_change ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), updated_at, id);
CREATE INDEX procedures_shelved_by_runs ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), runs, id);
CREATE INDEX procedures_shelved_by_goal ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), lower(substr(goal, 1, 60)), id);
CREATE INDEX procedures_shelved_by_origin ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, updated_at, id);
CREATE INDEX procedures_shelved_by_origin_and_runs ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, runs, id);
CREATE INDEX procedures_shelved_by_origin_and_goal ON procedures
    (project, (CASE WHEN status = 'retired' THEN status ELSE kind END), origin, lower(substr(goal, 1, 60)), id);
CREATE INDEX procedures_stale_by_runs ON procedures (project, status, runs, id) WHERE status = 'stale';
CREATE INDEX procedures_stale_by_goal ON procedures (project, status, lower(substr(goal, 1, 60)), id)
    WHERE status = 'stale';
CREATE INDEX procedures_stale ON procedures (project, status, updated_at, id) WHERE status = 'stale';

CREATE INDEX fixes_in_use ON fixes (project, runs, id) WHERE status <> 'retired';
CREATE INDEX fixes_by_status ON fixes (project, status, runs, id);

CREATE INDEX standings_failing ON standings (project, item_id) WHERE failing = 1;
CREATE INDEX standings_by_help ON standings (project, (helped + followed_and_worked), item_id)
    WHERE helped + followed_and_worked > 0;

CREATE INDEX episodes_by_outcome ON episodes (project, subject, outcome, at, id);
CREATE INDEX offers_of_project ON offers (project, at);
