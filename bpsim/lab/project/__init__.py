"""Project files: a moment of a session, saved whole. `docs/project-format.md` describes the format."""

from bpsim.lab.project.files import SUFFIX, check_destination, open_project, save_project

__all__ = ["SUFFIX", "check_destination", "open_project", "save_project"]
