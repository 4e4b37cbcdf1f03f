"""What a caller may do. Whoever can open the store itself may do anything."""

from dataclasses import dataclass
from typing import Literal, get_args

from wellworn.errors import AccessError
from wellworn.other_names import azure_spellings, spellings
from wellworn.text.identifying import anonymous

Role = Literal["read", "write", "admin"]
_RANKS = get_args(Role)


@dataclass(frozen=True, slots=True)
class Access:
    role: Role = "admin"
    projects: frozenset[str] | None = None
    """None for every project."""

    def allows(self, role: Role) -> bool:
        return _RANKS.index(self.role) >= _RANKS.index(role)

    def reaches(self, project: str) -> bool:
        if self.projects is None or project in self.projects:
            return True
        return not self.projects.isdisjoint(azure_spellings(project))

    def names_for(self, project: str) -> list[str]:
        """The permitted names that this project may be stored under, likeliest first."""
        spelled = [project, *spellings(project)]
        listed = (p for p in sorted(self.projects or ()) if p in spelled or anonymous(p) == project)
        names = [*sorted(listed, key=project.__ne__), *filter(self.reaches, spelled)]
        return list(dict.fromkeys(names))

    @property
    def is_global_admin(self) -> bool:
        """Whether it is an admin of all projects, as changing a global item requires."""
        return self.allows("admin") and self.projects is None

    def require(self, role: Role, doing: str) -> None:
        if not self.allows(role):
            raise AccessError(f"{doing} needs {role} access, and this token has {self.role} access")

    def require_everywhere(self, doing: str) -> None:
        self.require("admin", doing)
        if not self.is_global_admin:
            raise AccessError(f"{doing} needs an admin's token for all projects")

    def require_project(self, project: str) -> None:
        # The same words whether the project exists or not.
        if not self.reaches(project):
            own = ", ".join(sorted(self.projects or ()))
            raise AccessError(f"this token is not for that project, only for {own}")
