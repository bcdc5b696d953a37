"""A pairing link in the terminal."""

import io
import sys

import segno

from unseen.client.link import Link


def show_link(link: Link) -> None:
    """The link goes to standard output, and its QR code to standard error."""
    code = io.StringIO()
    is_unicode = "utf" in (sys.stderr.encoding or "").lower()
    segno.make_qr(str(link), error="l").terminal(code, compact=is_unicode, border=2)
    # White on black, whatever the terminal's theme: some cameras cannot read an inverted code.
    paint = "\x1b[97;40m{}\x1b[0m" if sys.stderr.isatty() else "{}"
    print(*map(paint.format, code.getvalue().splitlines()), sep="\n", file=sys.stderr, flush=True)
    print(link, flush=True)
