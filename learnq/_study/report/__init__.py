"""A study's report: sections from `opening` and then `closing`, which `render` sets as text or HTML."""

from learnq._study.report.closing import closing
from learnq._study.report.opening import opening
from learnq._study.report.render import as_html, as_text

__all__ = ["as_html", "as_text", "closing", "opening"]
