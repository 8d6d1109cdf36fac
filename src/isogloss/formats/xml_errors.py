"""How a fault in a user's XML is reported."""

from collections.abc import Iterator
from contextlib import contextmanager

from defusedxml import DefusedXmlException, ElementTree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option


@contextmanager
def xml_errors(file: object) -> Iterator[None]:
    try:
        yield
    except DefusedXmlException:
        raise IsoglossError(f"{file} declares XML entities, which are refused") from None
    except ElementTree.ParseError as error:
        raise IsoglossError(f"{file} is not well-formed XML: {error}") from None
    except (ValueError, LookupError) as error:
        raise IsoglossError(
            f"{file}: {error}; name its encoding with {option('encoding', ...)}"
        ) from None
