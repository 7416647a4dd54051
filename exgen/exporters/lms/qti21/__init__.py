"""QTI 2.1: an item a variant, which marks itself with follow-through, and a test that draws one."""

from exgen.exporters.lms.qti21.importing import steps
from exgen.exporters.lms.qti21.package import content

__all__ = ["content", "steps"]
