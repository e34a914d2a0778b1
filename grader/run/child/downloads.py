"""Answering a notebook's downloads with files from its folder."""

import email
import io
import os
import sys
import urllib.parse
import urllib.request
import urllib.response
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def answer_downloads(supplied: dict[str, str], files: list[str]) -> None:
    """An address gets the file that is `supplied` for it, or else the only one of the `files` with its name."""
    folder = os.getcwd()

    def content(address: str) -> bytes | None:
        name = urllib.parse.unquote(urllib.parse.urlsplit(address).path).rpartition("/")[2].casefold()
        named = [file for file in files if file.rpartition("/")[2].casefold() == name]
        fits = [supplied[address]] if address in supplied else named if address.startswith(("http", "ftp")) else []
        if len(fits) != 1:
            return None
        # `open` doubts a supplied file, which may be another than the student's. One for this very address is not.
        with (io.FileIO if address in supplied else open)(os.path.join(folder, fits[0]), "rb") as file:
            return file.read()

    _answer_urllib(content)
    if "requests" in sys.modules:
        _answer_requests(content)


def _answer_urllib(content: Callable[[str], bytes | None]) -> None:
    real = urllib.request.OpenerDirector.open

    def opened(opener: Any, fullurl: Any, *args: Any, **kwargs: Any) -> Any:
        address = getattr(fullurl, "full_url", fullurl)
        if (data := content(address)) is not None:
            return urllib.response.addinfourl(io.BytesIO(data), email.message_from_string(""), address, 200)
        with _naming(address):
            return real(opener, fullurl, *args, **kwargs)

    urllib.request.OpenerDirector.open = opened  # type: ignore[method-assign,assignment]


def _answer_requests(content: Callable[[str], bytes | None]) -> None:
    adapters, urllib3 = sys.modules["requests.adapters"], sys.modules["urllib3"]
    real = adapters.HTTPAdapter.send

    def sent(adapter: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
        if (data := content(request.url)) is not None:
            response = urllib3.HTTPResponse(io.BytesIO(data), status=200, preload_content=False)
            return adapter.build_response(request, response)
        with _naming(request.url):
            return real(adapter, request, *args, **kwargs)

    adapters.HTTPAdapter.send = sent


@contextmanager
def _naming(address: str) -> Iterator[None]:
    """A network error does not say which address was wanted, and the instructor needs to know."""
    try:
        yield
    except OSError as error:
        vars(error)["covary_address"] = address
        raise
