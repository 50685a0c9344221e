"""Fill the Jinja2 templates of pages and drawings. Every value is written as text, unless it is `Markup`."""

import re

from markupsafe import Markup

from dsl.source import printable

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def render(package: str, template: str, **values: object) -> str:
    """The template lies in the package's folder. The templates that it imports see the values too."""
    import jinja2  # noqa: PLC0415 (slow to import)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        autoescape=True,
        finalize=_without_controls,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(values)
    return environment.get_template(template).render()


def _without_controls(value: object) -> object:
    return value if isinstance(value, Markup) else _NOT_IN_XML.sub("\ufffd", printable(str(value)))
