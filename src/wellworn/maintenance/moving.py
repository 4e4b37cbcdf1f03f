"""Moving a project's memory to another name."""

from wellworn.errors import StoreError
from wellworn.ingest.updating import relearn
from wellworn.maintenance.forgetting import forget
from wellworn.maintenance.transfer import records
from wellworn.model.selection import Selection
from wellworn.session import Session
from wellworn.store import projects
from wellworn.store.sections import SECTIONS


def move_project(source: Session, target: Session) -> bool:
    """Move everything in one transaction, and return whether that worked."""

    try:
        with target.write(embed=True) as tx:
            tx.lock(source.project)
            if not projects.nonempty(tx, [source.project]):  # another process was quicker
                return True
            for record in records(source, tx):
                SECTIONS[record.type].restore(
                    tx, target.for_subject(record.subject).scope, record.value
                )
            # The episodes live on, so the global copies of their lessons keep their words.
            projects.erase_rest(tx, source.project)
            forget(source, Selection())
            projects.erase_forgotten(tx, source.project)
            relearn(target)
    except StoreError as error:
        source.resources.notify(f"the memory of {source.project} has not moved yet: {error}")
        return False
    source.resources.notify(f"moved the memory of {source.project} to {target.project}")
    return True
