"""The pages, a module for each subject. A new one is registered here."""

from wellworn.interfaces.web.dashboard.pages import facts

PAGES = [page for subject in (facts,) for page in subject.PAGES]
